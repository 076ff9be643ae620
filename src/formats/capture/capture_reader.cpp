#include "formats/capture/capture_reader.hpp"

#include <algorithm>

#include "base/file_descriptor.hpp"
#include "base/json_mapping.hpp"
#include "base/lists.hpp"
#include "base/text_source.hpp"
#include "formats/capture/manifest.hpp"
#include "formats/errors/saved_log.hpp"
#include "formats/spans/capture_files.hpp"
#include "formats/status/saved_state.hpp"
#include "formats/timestamps/read.hpp"
#include "model/progress.hpp"

namespace aieutil::capture {
namespace {

constexpr std::string_view capture_kind = "a capture's file";
/// Each sample that `record` takes is a little later than the last, so that years of them stay below this.
constexpr std::size_t most_clock_samples = 1'000'000;

class FolderReader {
 public:
  explicit FolderReader(std::string path) : path_(std::move(path)), manifest_(read_manifest()) {}

  Capture read(const Parts& wanted) {
    Capture capture{
        .device = manifest_.device,
        .context = {.geometry = manifest_.device.geometry, .clock = manifest_.clock, .design = manifest_.design},
        .complete = manifest_.complete,
        .notes = manifest_.notes};
    if (!capture.complete && capture.notes.empty())
      capture.notes.emplace_back("the recording was killed, or could not write any more");
    if (!manifest_.later_designs.empty()) {
      capture.notes.push_back(fmt::format("this is the first of the application's {} designs; the next is in {}/{}",
                                          manifest_.later_designs.size() + 1, path_, manifest_.later_designs.front()));
    }
    for (const Part part : wanted) {
      try {
        read_part(part, capture);
      } catch (const Error& error) {
        capture.absent[part] = {.reason = error.what(), .failed = true};
        note_damage(error.what(), capture);
      }
    }
    return capture;
  }

 private:
  static void note_damage(std::string reason, Capture& capture) {
    capture.complete = false;
    if (std::ranges::count(capture.notes, reason) == 0) capture.notes.push_back(std::move(reason));
  }

  /// A file that is only appended to opens wherever it was cut, so its last bytes must show that it is whole.
  void check_ending(std::string_view file, std::string_view ending, Capture& capture) const {
    if (!manifest_.complete || !lists(file)) return;
    const SharedSource source = open(file);
    const std::uint64_t tail = std::min<std::uint64_t>(source->size(), ending.size());
    if (slice_source(source, source->size() - tail, tail)->head(tail) == ending) return;
    note_damage(fmt::format("{} is cut short; copy the capture again", source->name()), capture);
  }

  void check_lengths(bool of_clocks, Capture& capture) const {
    for (const auto& [file, bytes] : manifest_.lengths) {
      if ((file == clocks_file) != of_clocks) continue;
      const std::string path = fmt::format("{}/{}", path_, file);
      if (!is_file(path)) {
        note_damage(fmt::format("{} is missing; copy the capture's whole folder", path), capture);
      } else if (open(file)->size() < bytes) {
        note_damage(fmt::format("{} is cut short; copy the capture again", path), capture);
      }
    }
  }

  [[nodiscard]] SharedSource open(std::string_view file) const {
    const std::string path = fmt::format("{}/{}", path_, file);
    // Opening a pipe would wait for ever.
    if (!is_file(path)) throw Error("{} is missing; copy the capture's whole folder", path);
    return open_source(path);
  }

  [[nodiscard]] bool lists(std::string_view file) const { return contains(manifest_.files, file); }

  template <typename T>
  [[nodiscard]] std::optional<T> load(std::string_view file) const {
    if (!lists(file)) return std::nullopt;
    const SharedSource source = open(file);
    return from_json<T>(read_json(source, json_file_limit, capture_kind));
  }

  [[nodiscard]] Manifest read_manifest() const {
    const SharedSource source = open(manifest_file);
    const JsonField root = read_json(source, json_file_limit, capture_kind);
    if (root["format"].as_string() != format_name) root["format"].fail_expecting(format_name);
    if (const std::uint64_t version = root["version"].as_unsigned(1); version > format_version) {
      root["version"].fail(fmt::format("this capture has version {} and this aieutil reads up to {}; use a newer one",
                                       version, format_version));
    }
    Manifest manifest = from_json<Manifest>(root);
    if (manifest.clock && !(manifest.clock->rate.value >= 0.001 && manifest.clock->rate.value <= 100'000)) {
      root["clock"]["mhz"].fail_expecting("a clock from 0.001 to 100000");
    }
    return manifest;
  }

  [[nodiscard]] TraceRecording read_trace(const StoredTrace& stored) const {
    TraceRecording trace{.units = stored.units};
    for (const StoredStream& stream : stored.streams) {
      const SharedSource bytes = open(trace_file(trace.buffers.size()));
      if (stream.bytes && *stream.bytes != bytes->size()) {
        throw Error("{} has {} bytes, but {} were recorded; copy the capture again, or read that file alone with -i",
                    bytes->name(), bytes->size(), *stream.bytes);
      }
      trace.buffers.push_back(
          {.bytes = bytes, .binary = true, .full = stream.full, .lapped = stream.lapped.value_or(false)});
    }
    return trace;
  }

  [[nodiscard]] std::vector<host_spans::ClockSample> read_clock_samples() const {
    std::vector<host_spans::ClockSample> samples;
    if (!lists(clocks_file)) return samples;
    const SharedSource source = open(clocks_file);
    LineReader lines(source);
    // A last line without its end is where the recording was cut.
    for (auto line = lines.next(); line && lines.line_ended(); line = lines.next()) {
      const std::string place = fmt::format("{}, line {}", source->name(), lines.line_number());
      if (samples.size() == most_clock_samples)
        throw Error("{}: more than the limit of {} samples", place, most_clock_samples);
      samples.push_back(from_json<host_spans::ClockSample>(parse_json(*line, place)));
    }
    return samples;
  }

  void read_part(Part part, Capture& capture) const {
    switch (part) {
      case Part::errors:
        if (lists(errors_file)) capture.errors = errors::read_stored_log(open(errors_file));
        break;
      case Part::timestamps:
        if (lists(timestamps_file)) capture.timestamps = timestamps::read_stored_stamps(open(timestamps_file));
        break;
      case Part::design: break;  // It is in the manifest.
      case Part::platform: capture.platform = load<status::PlatformReport>(platform_file); break;
      case Part::profile:
        if (lists(profile_file)) capture.profile = {open(profile_file)};
        check_ending(profile_file, "\nend\n", capture);
        break;
      case Part::trace:
        if (!manifest_.trace) break;
        capture.trace = read_trace(*manifest_.trace);
        // The snapshots were taken just after the trace was stopped.
        read_snapshots(capture);
        capture.trace->stopped_early = diagnosis::shows_progress(capture.snapshots);
        break;
      case Part::clocks:
        capture.clock_samples = read_clock_samples();
        check_ending(clocks_file, "}\n", capture);
        check_lengths(true, capture);
        break;
      case Part::host_spans:
        check_lengths(false, capture);
        for (const std::string& file : host_spans::host_trace_files(path_)) capture.host_traces.push_back(open(file));
        break;
      case Part::progress:
        if (!capture.routes) capture.routes = load<status::Routes>(wiring_file);
        return read_snapshots(capture);
      case Part::state:
        read_snapshots(capture);
        if (!capture.routes) capture.routes = load<status::Routes>(wiring_file);
        break;
    }
  }

  void read_snapshots(Capture& capture) const {
    if (!capture.snapshots.empty()) return;
    // What was read after a time-out is of an array that had been reset.
    if (lists(timeout_dump_file))
      return status::add_core_dump(open(timeout_dump_file), status::SnapshotOrigin::timeout_dump, capture);
    if (auto snapshots = load<std::vector<status::ArraySnapshot>>(snapshots_file))
      capture.snapshots = std::move(*snapshots);
  }

  std::string path_;
  Manifest manifest_;
};

}  // namespace

bool is_capture(const std::string& path) { return is_file(fmt::format("{}/{}", path, manifest_file)); }

bool belongs_to_capture(const std::string& folder, std::string_view file) {
  if (!is_capture(folder)) return false;
  return std::ranges::count(fixed_files, file) != 0 || (file.starts_with("trace-") && file.ends_with(".bin")) ||
         std::ranges::count(host_spans::host_trace_files(folder), file) != 0;
}

Capture read_capture(const std::string& path, const Parts& wanted) { return FolderReader(path).read(wanted); }

}  // namespace aieutil::capture
