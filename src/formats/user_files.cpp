#include "formats/user_files.hpp"

#include <algorithm>
#include <filesystem>

#include "base/file_descriptor.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/capture/capture_reader.hpp"
#include "formats/capture/manifest.hpp"
#include "formats/design/design_file.hpp"
#include "formats/design/readers.hpp"
#include "formats/errors/saved_log.hpp"
#include "formats/spans/trace_file.hpp"
#include "formats/status/core_dump.hpp"
#include "formats/status/saved_state.hpp"
#include "formats/status/status_file.hpp"
#include "formats/timestamps/read.hpp"
#include "formats/trace/decoder.hpp"
#include "formats/trace/numpy_file.hpp"

namespace aieutil::capture {
namespace {

/// The capture's folder, if `path` is that or the manifest in it.
std::optional<std::string> capture_folder(const std::string& path) {
  if (path == "-") return std::nullopt;
  if (is_capture(path)) return path;
  const std::filesystem::path file(path);
  if (file.filename() == manifest_file) {
    std::string folder = file.has_parent_path() ? file.parent_path().string() : ".";
    if (is_capture(folder)) return folder;
  }
  if (is_folder(path)) {
    throw Error("{} is a folder but no capture: it has no {}. Name the files in it instead", path, manifest_file);
  }
  return std::nullopt;
}

bool is_parsed_trace(const Source& source) {
  const std::string head = text_head(source, 4096);
  return (trim(head).starts_with('[') || trim(head).starts_with('{')) && head.find("\"ph\"") != std::string::npos;
}

[[noreturn]] void refuse_unrecognised(const Source& source) {
  if (source.size() == 0) throw Error("{} is empty", source.name());
  source.require_at_most(pipe_limit, "a trace or a log", "check that this is the right file, or split it");
  refuse_unmarked_utf16(source);
  if (looks_like_design(source))
    throw Error("{} is a design, which holds no readings; give it with --design", source.name());
  if (is_parsed_trace(source)) {
    throw Error(
        "{} is a timeline, such as mlir-aie's parse_trace.py makes, and no longer shows what was lost; give the trace "
        "that it was made from (trace.txt), with --design and its MLIR",
        source.name());
  }
  const std::string head = source.head(40);
  throw Error(
      "{}:1: not a capture, trace, kernel log, XRT profile CSV, timestamp log, host trace, status file or core dump; "
      "it begins {}",
      source.name(), quote(head.substr(0, head.find_first_of("\r\n"))));
}

/// That part of a capture, which is created if it is absent.
template <typename Readings>
Readings& begun(std::optional<Readings>& part) {
  return part ? *part : part.emplace();
}

void add_profile(const SharedSource& source, Capture& capture) {
  if (capture.profile) {
    throw Error("{} and {} are two profiles, each with its own window; examine them one at a time, or use diff",
                capture.profile->source->name(), source->name());
  }
  capture.profile = {source};
}

void add_state(const SharedSource& file, Capture& capture) { capture.state_files.push_back(file); }

/// How a format is recognised, surest first. A file goes to all the formats of the surest kind that recognise it.
enum class Sign : std::uint8_t {
  /// A magic number, a heading or a layout that no other format has.
  mark,
  /// Words that decode, as those of many binary files do.
  words,
  /// Some of its lines. A console log can hold both errors and timestamps, so each is read only if it is wanted.
  lines
};

struct InputFormat {
  Part part;
  Sign sign;
  bool (*recognises)(const SharedSource&);
  void (*add)(const SharedSource&, Capture&);
  std::uint64_t most_bytes = pipe_limit;
};

template <bool (*looks_like)(const Source&)>
bool by_content(const SharedSource& file) {
  return looks_like(*file);
}

/// The order of the rows does not matter.
constexpr auto input_formats = std::to_array<InputFormat>({
    {.part = Part::host_spans,
     .sign = Sign::mark,
     .recognises = by_content<host_spans::looks_like_host_trace>,
     .add = [](const SharedSource& file, Capture& to) { to.host_traces.push_back(file); },
     .most_bytes = UINT64_MAX},
    {.part = Part::profile,
     .sign = Sign::mark,
     .recognises =
         [](const SharedSource& file) {
           return profile::looks_like_xrt_csv(*file) || profile::looks_like_poll_log(*file);
         },
     .add = add_profile,
     .most_bytes = UINT64_MAX},
    {.part = Part::trace,
     .sign = Sign::mark,
     .recognises = [](const SharedSource& file) { return trace::words_of_numpy_file(file) != nullptr; },
     .add =
         [](const SharedSource& file, Capture& to) {
           begun(to.trace).buffers.push_back({.bytes = trace::words_of_numpy_file(file), .binary = true});
         }},
    {.part = Part::trace,
     .sign = Sign::words,
     .recognises = by_content<trace::looks_like_trace>,
     .add = [](const SharedSource& file, Capture& to) { begun(to.trace).buffers.push_back({.bytes = file}); }},
    {.part = Part::errors,
     .sign = Sign::mark,
     .recognises = [](const SharedSource& file) { return errors::read_saved_node(file).has_value(); },
     .add = [](const SharedSource& file,
               Capture& to) { errors::merge(begun(to.errors), *errors::read_saved_node(file)); }},
    {.part = Part::errors,
     .sign = Sign::lines,
     .recognises = by_content<errors::looks_like_kernel_log>,
     .add = [](const SharedSource& file,
               Capture& to) { errors::merge(begun(to.errors), errors::read_kernel_log(file)); }},
    {.part = Part::state,
     .sign = Sign::mark,
     .recognises = by_content<status::looks_like_status_json>,
     .add = add_state},
    {.part = Part::state, .sign = Sign::mark, .recognises = status::looks_like_core_dump, .add = add_state},
    {.part = Part::state,
     .sign = Sign::lines,
     .recognises = by_content<status::looks_like_status_text>,
     .add = add_state},
    {.part = Part::timestamps,
     .sign = Sign::lines,
     .recognises = by_content<timestamps::looks_like_stamps>,
     .add = [](const SharedSource& file,
               Capture& to) { timestamps::merge(begun(to.timestamps), timestamps::read_stamps(file)); }},
});

void add_file(const SharedSource& file, const Parts& wanted, Capture& capture) {
  for (const Sign sign : {Sign::mark, Sign::words, Sign::lines}) {
    bool recognised = false;
    for (const InputFormat& format : input_formats) {
      const bool is_needed = sign != Sign::lines || wanted.contains(format.part);
      if (format.sign != sign || file->size() > format.most_bytes || (recognised && !is_needed)) continue;
      if (!format.recognises(file)) continue;
      recognised = true;
      if (is_needed) format.add(file, capture);
    }
    if (recognised) return;
  }
  refuse_unrecognised(*file);
}

void add_design(const std::vector<SharedSource>& files, Capture& capture) {
  Context& context = capture.context;
  Design& design = context.design.emplace(context.design ? read_design(files, *context.design)
                                                         : read_design(files, std::nullopt, context.geometry));
  if (!design.array_is_guessed) context.geometry = design.geometry;
  if (capture.trace) place_by_trace(design, *capture.trace);
  const auto is_unproven = [](const CoreDesign& core) { return core.program && !core.program->is_proven; };
  if (std::ranges::any_of(design.cores, is_unproven)) {
    capture.notes.emplace_back(
        "the ELF files could not be compared with the design's code, so the names of PCs may be wrong; add its xclbin "
        "or its build folder");
  }
  const bool could_move = design.geometry.platform == Platform::ryzen_ai && !design.is_placed;
  if (could_move && !design.cores.empty() && (capture.errors || capture.profile || capture.timestamps)) {
    capture.notes.push_back(fmt::format("nothing says where {} ran; tiles are named as if it began at column {}",
                                        design.source, design.partition.first.value));
  }
}

}  // namespace

Capture read_inputs(std::span<const std::string> paths, const Parts& wanted) {
  Capture capture{.device = {.id = "files", .name = join(paths, ", ")}};
  std::optional<std::string> folder;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1)
      throw UsageError("{} is given twice, and would be counted twice", quote(path));
    const std::optional<std::string> found = capture_folder(path);
    if (found && folder)
      throw Error("{} and {} are two captures; examine them one at a time, or use diff", *folder, *found);
    if (found) folder = found;
    if (!found) files.push_back(path);
  }
  if (folder) capture = read_capture(*folder, wanted);
  Parts parts = wanted;
  if (parts.contains(Part::progress)) parts.insert(Part::state);
  for (const std::string& path : files) add_file(open_source(path), parts, capture);
  return capture;
}

void apply_hints(const Hints& hints, Capture& capture) {
  Context& context = capture.context;
  if (hints.board && context.geometry && hints.board != context.geometry) {
    throw Error("--board is for {}, but the readings are from {}", design::describe_array(*hints.board),
                design::describe_array(*context.geometry));
  }
  if (hints.board) context.geometry = hints.board;
  if (!hints.designs.empty()) add_design(hints.designs, capture);
  status::read_state_files(capture);
  if (hints.clock) context.clock = hints.clock;
  if (!context.clock && context.design && context.design->clock)
    context.clock = {*context.design->clock, "design metadata"};
}

}  // namespace aieutil::capture
