#include "formats/spans/reader.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/spans/span_matcher.hpp"

namespace aieutil::host_spans {
namespace {

/// When it began, and its process id.
using TraceKey = std::pair<std::int64_t, std::uint64_t>;
/// By their numbers.
using TraceParts = std::map<std::uint32_t, TracePart>;
using Traces = std::map<TraceKey, TraceParts>;

const host_trace::file::Opening& opening_of(const TraceParts& parts) { return parts.begin()->second.opening; }

Traces sort_into_traces(std::span<const SharedSource> files, std::vector<Finding>& findings) {
  Traces traces;
  for (const SharedSource& file : files) {
    std::vector<TracePart> found = find_trace_parts(*file);
    if (found.empty())
      findings.push_back({FindingKind::cut_short, file->name() + " was cut short before its first event"});
    for (TracePart& part : found) {
      const host_trace::file::Header header = part.opening.header;
      const auto [kept, is_new] =
          traces[{header.started_ns, header.process_id}].try_emplace(header.part, std::move(part));
      if (is_new) continue;
      findings.push_back(
          {FindingKind::note, fmt::format("{} is the same part of the same trace as {}, and is not counted again",
                                          file->name(), kept->second.source->name())});
    }
  }
  return traces;
}

/// The traces of each process, in order. One that stops and starts again, or becomes the same program by an exec, has
/// several.
std::vector<std::vector<const TraceParts*>> group_by_process(const Traces& traces) {
  std::vector<std::vector<const TraceParts*>> groups;
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::string>, std::size_t> places;
  for (const auto& entry : traces) {
    const auto& [header, relations] = opening_of(entry.second);
    const auto [place, is_new] =
        places.try_emplace({relations.run, header.process_id, field_text(header.program)}, groups.size());
    (is_new || header.version == 1 ? groups.emplace_back() : groups[place->second]).push_back(&entry.second);
  }
  return groups;
}

/// What is missing after a part, if anything.
std::optional<Finding> missing_after(const TracePart& part, FileEnding ending, bool next_is_given) {
  const std::string name = part.source->name();
  switch (ending.kind) {
    case FileEnding::Kind::finished: break;
    case FileEnding::Kind::continued:
      if (next_is_given) break;
      return Finding{FindingKind::missing_part,
                     fmt::format("{} is continued in part {}, which was not given; pass all parts to -i", name,
                                 std::uint64_t{part.opening.header.part} + 1)};
    case FileEnding::Kind::cut_short:
      return Finding{FindingKind::cut_short,
                     name +
                         " is cut short, and its last events may be missing: its program crashed, was killed, could "
                         "not write, ended without telling the library, or still runs"};
    case FileEnding::Kind::damaged:
      return Finding{FindingKind::damaged,
                     fmt::format("{} is damaged in the block at byte {}; the {} from there on are not read", name,
                                 ending.offset, format_bytes(part.end - ending.offset))};
  }
  return std::nullopt;
}

void note_lost(const HostProcess& process, std::vector<Finding>& findings) {
  const std::string who = fmt::format("{} (process {})", process.program, process.id);
  if (process.lost_events != 0) {
    findings.push_back({FindingKind::lost,
                        fmt::format("{} lost {}, which found no room in a buffer or came from a signal handler in the "
                                    "midst of another; raise AIEUTIL_TRACE_BUFFER_EVENTS or turn some channels off",
                                    who, count_of(process.lost_events, "event"))});
  }
  if (process.lost_device_spans != 0) {
    findings.push_back(
        {FindingKind::lost, fmt::format("{} lost {} that found the pool exhausted, were never ended or collected, or "
                                        "whose clock failed or went back; collect more often",
                                        who, count_of(process.lost_device_spans, "device span"))});
  }
}

class TraceReader {
 public:
  TraceReader(const Traces& traces, HostTrace& trace, SpanListener& listener) : trace_(trace), listener_(listener) {
    for (const auto& entry : traces) {
      const host_trace::file::Relations& relations = opening_of(entry.second).relations;
      ++others_given_[{relations.origin_started_ns, relations.origin_process_id}];
    }
  }

  void read_process(std::span<const TraceParts* const> traces) {
    while (!traces.empty()) {
      const host_trace::file::Header& first = opening_of(*traces.front()).header;
      trace_.processes.push_back({.id = first.process_id, .program = field_text(first.program)});
      SpanMatcher matcher(trace_, places_, listener_);
      // Two that overlap come from two copies of the library, and are shown apart.
      do {
        read_trace(*traces.front(), matcher);
        traces = traces.subspan(1);
      } while (!traces.empty() && Nanoseconds{opening_of(*traces.front()).header.started_ns} > matcher.last_event());
      matcher.finish();
      note_lost(trace_.processes.back(), trace_.findings);
    }
  }

 private:
  /// For each part, the earliest time in those after it.
  static std::vector<Nanoseconds> earliest_after_each(const TraceParts& parts) {
    std::vector<Nanoseconds> times(parts.size(), Nanoseconds{INT64_MAX});
    auto part = parts.rbegin();
    for (std::size_t later = parts.size() - 1; later > 0; --later, ++part) {
      const std::vector<Nanoseconds>& own = part->second.earliest;
      times[later - 1] = own.empty() ? times[later] : std::min(times[later], own.front());
    }
    return times;
  }

  void read_trace(const TraceParts& parts, SpanMatcher& matcher) {
    const auto& [first_number, first] = *parts.begin();
    if (first_number != 0) {
      trace_.findings.push_back(
          {FindingKind::missing_part, fmt::format("{} is part {} of a trace whose earlier parts were not given",
                                                  first.source->name(), first_number)});
    }
    matcher.begin_trace();
    const std::vector<Nanoseconds> earliest_later = earliest_after_each(parts);
    for (std::size_t place = 0; const auto& [number, part] : parts) {
      matcher.begin_part(earliest_later[place++]);
      const FileEnding ending = read_blocks(part, matcher);
      if (std::optional<Finding> missing = missing_after(part, ending, parts.contains(number + 1))) {
        trace_.findings.push_back(std::move(*missing));
        matcher.close_all();
      }
    }
    note_absent_others(first, std::uint64_t{first.opening.relations.others} + matcher.others());
  }

  void note_absent_others(const TracePart& origin, std::uint64_t counted) {
    const std::uint64_t given = others_given_[{origin.opening.header.started_ns, origin.opening.header.process_id}];
    if (counted <= given) return;
    trace_.findings.push_back(
        {FindingKind::missing_part,
         fmt::format("{} belongs with {}, of its children or of later starts, and {} missing; pass the files beside it "
                     "to -i as well. If there are none, their process could not make one",
                     origin.source->name(), count_of(counted, "other trace"),
                     format_count(counted - given) + (counted - given == 1 ? " is" : " are"))});
  }

  HostTrace& trace_;
  SpanListener& listener_;
  NamePlaces places_;
  /// By their origin.
  std::map<TraceKey, std::uint64_t> others_given_;
};

}  // namespace

void read_host_trace(std::span<const SharedSource> files, HostTrace& trace, SpanListener& listener) {
  const Traces traces = sort_into_traces(files, trace.findings);
  TraceReader reader(traces, trace, listener);
  for (const std::vector<const TraceParts*>& process : group_by_process(traces)) reader.read_process(process);
}

}  // namespace aieutil::host_spans
