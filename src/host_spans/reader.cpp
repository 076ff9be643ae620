#include "host_spans/reader.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "host_spans/span_matcher.hpp"

namespace aieutil::host_spans {
namespace {

struct FilePart {
  host_trace::file::Header header;
  const Source* source = nullptr;
};
using FileParts = std::map<std::uint32_t, FilePart>;

/// By when the process began to trace, and its id.
std::map<std::pair<std::int64_t, std::uint64_t>, FileParts> sort_into_processes(std::span<const SharedSource> files,
                                                                                std::vector<Finding>& findings) {
  std::map<std::pair<std::int64_t, std::uint64_t>, FileParts> processes;
  for (const SharedSource& file : files) {
    const std::optional<host_trace::file::Header> header = read_header(*file);
    if (!header) {
      findings.push_back({FindingKind::cut_short, file->name() + " was cut short before its first event"});
      continue;
    }
    FileParts& parts = processes[{header->started_ns, header->process_id}];
    const auto [kept, is_new] = parts.try_emplace(header->part, FilePart{*header, file.get()});
    if (is_new) continue;
    findings.push_back(
        {FindingKind::note, fmt::format("{} is the same part of the same trace as {}, and is not counted again",
                                        file->name(), kept->second.source->name())});
  }
  return processes;
}

/// What is missing after a part, if anything.
std::optional<Finding> missing_after(const FilePart& part, FileEnding ending, bool next_is_given) {
  const std::string name = part.source->name();
  switch (ending.kind) {
    case FileEnding::Kind::finished: break;
    case FileEnding::Kind::continued:
      if (next_is_given) break;
      return Finding{FindingKind::missing_part,
                     fmt::format("{} is continued in part {}, which was not given; pass all parts to -i", name,
                                 std::uint64_t{part.header.part} + 1)};
    case FileEnding::Kind::cut_short:
      return Finding{
          FindingKind::cut_short,
          name + " is cut short: its program crashed, was killed or still runs, and its last events are missing"};
    case FileEnding::Kind::damaged:
      return Finding{FindingKind::damaged,
                     fmt::format("{} is damaged in the block at byte {}; the {} from there on are not read", name,
                                 ending.offset, format_bytes(part.source->size() - ending.offset))};
  }
  return std::nullopt;
}

void note_lost(const HostProcess& process, std::vector<Finding>& findings) {
  const std::string who = fmt::format("{} (process {})", process.program, process.id);
  if (process.lost_events != 0) {
    findings.push_back({FindingKind::lost, fmt::format("{} lost {}, recorded faster than they could be written; raise "
                                                       "AIEUTIL_TRACE_BUFFER_EVENTS or turn some channels off",
                                                       who, count_of(process.lost_events, "event"))});
  }
  if (process.lost_device_spans != 0) {
    findings.push_back(
        {FindingKind::lost, fmt::format("{} lost {} that found the pool exhausted, were never collected or "
                                        "saw their clock go back; collect more often",
                                        who, count_of(process.lost_device_spans, "device span"))});
  }
}

void read_process(const FileParts& parts, HostTrace& trace, NamePlaces& places, SpanListener& listener) {
  const FilePart& first = parts.begin()->second;
  trace.processes.push_back({.id = first.header.process_id, .program = field_text(first.header.program)});
  if (first.header.part != 0) {
    trace.findings.push_back(
        {FindingKind::missing_part, fmt::format("{} is part {} of a trace whose earlier parts were not given",
                                                first.source->name(), first.header.part)});
  }
  SpanMatcher matcher(trace, places, listener);
  for (const auto& [number, part] : parts) {
    const FileEnding ending = read_blocks(*part.source, matcher);
    if (std::optional<Finding> missing = missing_after(part, ending, parts.contains(number + 1))) {
      trace.findings.push_back(std::move(*missing));
      matcher.close_all();
    }
  }
  matcher.finish();
  note_lost(trace.processes.back(), trace.findings);
}

}  // namespace

void read_host_trace(std::span<const SharedSource> files, HostTrace& trace, SpanListener& listener) {
  NamePlaces places;
  for (const auto& process : sort_into_processes(files, trace.findings))
    read_process(process.second, trace, places, listener);
}

}  // namespace aieutil::host_spans
