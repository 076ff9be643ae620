#include "formats/user_files.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "base/text_source.hpp"
#include "base/units.hpp"
#include "formats/capture/capture_reader.hpp"
#include "formats/capture/manifest.hpp"
#include "formats/design/design_file.hpp"
#include "formats/errors/saved_log.hpp"
#include "formats/spans/trace_file.hpp"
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
    const std::string folder = file.has_parent_path() ? file.parent_path().string() : ".";
    if (is_capture(folder)) return folder;
  }
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw Error("{} is a folder but no capture: it has no {}. Name the files in it instead", path, manifest_file);
  }
  return std::nullopt;
}

bool is_parsed_trace(const Source& source) {
  const std::string head = as_utf8(SharedSource(SharedSource(), &source))->head(4096);
  return (trim(head).starts_with('[') || trim(head).starts_with('{')) && head.find("\"ph\"") != std::string::npos;
}

[[noreturn]] void refuse_unrecognised(const Source& source) {
  if (source.size() == 0) throw Error("{} is empty", source.name());
  if (looks_like_design(source))
    throw Error("{} is a design, which holds no readings; give it with --design", source.name());
  if (is_parsed_trace(source)) {
    throw Error(
        "{} is a timeline, such as mlir-aie's parse_trace.py makes, and no longer shows what was lost; give the trace "
        "that it was made from (trace.txt), with --design and its MLIR",
        source.name());
  }
  const std::string head = source.head(40);
  throw Error("{}:1: not a capture, trace, kernel log, XRT profile CSV, timestamp log or host trace; it begins {}",
              source.name(), quote(head.substr(0, head.find_first_of("\r\n"))));
}

/// A console log can hold both errors and timestamps.
bool add_log(const SharedSource& source, const Parts& wanted, Capture& capture) {
  const bool has_errors = errors::looks_like_kernel_log(*source);
  const bool has_stamps = (!has_errors || wanted.contains(Part::timestamps)) && timestamps::looks_like_stamps(*source);
  if (has_errors && wanted.contains(Part::errors)) {
    errors::merge(capture.errors ? *capture.errors : capture.errors.emplace(), errors::read_kernel_log(source));
  }
  if (has_stamps && wanted.contains(Part::timestamps)) {
    timestamps::merge(capture.timestamps ? *capture.timestamps : capture.timestamps.emplace(),
                      timestamps::read_stamps(source));
  }
  return has_errors || has_stamps;
}

void add_file(const SharedSource& source, const Parts& wanted, Capture& capture) {
  if (host_spans::looks_like_host_trace(*source)) {
    capture.host_traces.push_back(source);
  } else if (profile::looks_like_xrt_csv(*source) || profile::looks_like_poll_log(*source)) {
    if (capture.profile) {
      throw Error("{} and {} are two profiles, each with its own window; examine them one at a time, or use diff",
                  capture.profile->source->name(), source->name());
    }
    capture.profile = {source};
  } else if (source->size() > pipe_limit) {
    throw Error("{}: {} is over the limit of {} for a trace or a log; check that this is the right file, or split it",
                source->name(), format_bytes(source->size()), format_bytes(pipe_limit));
  } else if (const SharedSource words = trace::words_of_numpy_file(source)) {
    (capture.trace ? *capture.trace : capture.trace.emplace()).buffers.push_back({.bytes = words, .binary = true});
  } else if (std::optional<ErrorLog> node = errors::read_saved_node(source)) {
    errors::merge(capture.errors ? *capture.errors : capture.errors.emplace(), std::move(*node));
  } else if (trace::looks_like_trace(*source)) {
    (capture.trace ? *capture.trace : capture.trace.emplace()).buffers.push_back({.bytes = source});
  } else if (!add_log(source, wanted, capture)) {
    refuse_unrecognised(*source);
  }
}

void require_same_array(const Geometry& known, const Geometry& hinted, std::string_view hint) {
  if (known == hinted) return;
  const auto describe = [](const Geometry& each) {
    return fmt::format("{} {} x {}", name_of(each.generation), each.columns, each.rows);
  };
  throw Error("{} is for an array of {}, but the readings are from one of {}", hint, describe(hinted), describe(known));
}

Design hinted_design(const SharedSource& file, const Capture& capture) {
  const Context& context = capture.context;
  try {
    return read_design(file, context.design ? std::optional(context.design->partition) : std::nullopt,
                       context.geometry);
  } catch (const Error& error) {
    if (!capture.trace || looks_like_design(*file)) throw;
    throw Error("{}. For a trace, its MLIR, insts.bin or aie_event_runtime_config.json serves too", error.what());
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
  for (const std::string& path : files) add_file(open_source(path), wanted, capture);
  return capture;
}

void apply_hints(const Hints& hints, Capture& capture) {
  Context& context = capture.context;
  if (hints.board && context.geometry) require_same_array(*context.geometry, *hints.board, "--board");
  if (hints.board) context.geometry = hints.board;
  if (hints.design) capture.trace_design = trace::read_trace_design(hints.design, context.geometry);
  if (hints.design && !capture.trace_design) {
    context.design = hinted_design(hints.design, capture);
    context.geometry = context.design->geometry;
  }
  if (hints.clock) context.clock = hints.clock;
  if (!context.clock && context.design && context.design->clock)
    context.clock = {*context.design->clock, "design metadata"};
}

}  // namespace aieutil::capture
