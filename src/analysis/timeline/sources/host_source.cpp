#include <fmt/core.h>

#include <map>

#include "analysis/timeline/sources/lanes.hpp"
#include "analysis/timeline/sources/sources.hpp"
#include "formats/spans/reader.hpp"

namespace aieutil::host_spans {
namespace {

/// Names one track.
struct HostRow {
  std::uint32_t process = 0;
  /// Empty for the kinds that belong to the whole process.
  std::optional<std::uint32_t> thread;
  SpanKind kind = SpanKind::thread;
  std::optional<std::uint32_t> name;
  std::uint32_t lane = 0;

  friend auto operator<=>(const HostRow&, const HostRow&) = default;
};

timeline::Stretch stretch_of(const HostSpan& span) {
  return {timeline::Tick{span.begin.value}, timeline::Tick{span.end.value}};
}

/// Gives each span its row. Both readings of the files make the same choices.
class RowChooser : public SpanListener {
 public:
  RowChooser(const HostTrace& trace, HostTracks tracks) : trace_(trace), tracks_(tracks) {}

  void span(const HostSpan& span) final {
    HostRow row{.process = trace_.threads[span.thread].process,
                .kind = span.kind == SpanKind::boot_mark ? SpanKind::mark : span.kind};
    const bool overlaps = span.kind == SpanKind::async || span.kind == SpanKind::device;
    if (!overlaps) row.thread = span.thread;
    if (overlaps || (tracks_ == HostTracks::by_name && span.kind != SpanKind::lost)) row.name = span.name;
    if (overlaps) row.lane = lanes_[row].place(stretch_of(span));
    on_row(row, span);
  }

 protected:
  virtual void on_row(const HostRow& row, const HostSpan& span) = 0;

 private:
  const HostTrace& trace_;
  HostTracks tracks_;
  std::map<HostRow, Lanes> lanes_;
};

/// Finds the rows, and the first time on each.
class RowFinder final : public RowChooser {
 public:
  using RowChooser::RowChooser;

  [[nodiscard]] const std::map<HostRow, Nanoseconds>& rows() const { return rows_; }

 private:
  void on_row(const HostRow& row, const HostSpan& span) override {
    Nanoseconds& first = rows_.try_emplace(row, span.begin).first->second;
    first = std::min(first, span.begin);
  }

  std::map<HostRow, Nanoseconds> rows_;
};

using HostRows = std::map<HostRow, timeline::TrackId>;

class RowDrawer final : public RowChooser {
 public:
  RowDrawer(const HostTrace& trace, HostTracks tracks, const HostRows& rows, timeline::Sink& sink)
      : RowChooser(trace, tracks), names_(trace.names), rows_(rows), sink_(sink) {}

 private:
  void on_row(const HostRow& row, const HostSpan& span) override {
    // The meaning of `HostSpan::number`, by kind.
    constexpr auto number_names = std::to_array<std::string_view>({"", "id", "cycles", "", "uptime_ns", "events"});
    const std::string_view number_name = number_names.at(static_cast<std::size_t>(span.kind));
    const auto* const real = std::get_if<double>(&span.payload);
    const std::string real_text = real ? fmt::format("{}", *real) : "";
    arguments_.clear();
    if (span.channel != 0) arguments_.push_back({"channel", std::int64_t{span.channel}});
    if (!number_name.empty()) arguments_.push_back({number_name, static_cast<std::int64_t>(span.number)});
    if (const auto* integer = std::get_if<std::int64_t>(&span.payload)) arguments_.push_back({"payload", *integer});
    if (const auto* text = std::get_if<std::string>(&span.payload)) arguments_.push_back({"payload", *text});
    if (real) arguments_.push_back({"payload", real_text});

    const timeline::TrackId track = rows_.at(row);
    const std::string& name = names_[span.name];
    if (row.kind == SpanKind::mark) return sink_.instant(track, stretch_of(span).begin, name, arguments_);
    if (row.kind == SpanKind::lost) return sink_.span(track, stretch_of(span), "lost events", arguments_);
    if (!span.ended) return sink_.span(track, stretch_of(span), name + " (not ended)", arguments_);
    sink_.span(track, stretch_of(span), name, arguments_);
  }

  const std::vector<std::string>& names_;
  const HostRows& rows_;
  timeline::Sink& sink_;
  std::vector<timeline::Argument> arguments_;
};

std::string title_of_row(const HostRow& row, const HostTrace& trace) {
  if (!row.thread)
    return fmt::format("{} ({})", trace.names[*row.name], lane_name(std::string(name_of(row.kind)), row.lane));
  const HostThread& thread = trace.threads[*row.thread];
  const std::string title = fmt::format("{} {}", thread.name, thread.id);
  if (row.name) return fmt::format("{} on {}", trace.names[*row.name], title);
  return row.kind == SpanKind::thread ? title : title + (row.kind == SpanKind::lost ? " lost" : " marks");
}

class HostSource final : public timeline::TimelineSource {
 public:
  HostSource(std::span<const SharedSource> files, HostTracks tracks) : files_(files), tracks_(tracks) {}

  void declare(timeline::Outline& outline) override {
    HostTrace trace;
    RowFinder finder(trace, tracks_);
    read_host_trace(files_, trace, finder);
    std::map<std::uint32_t, Nanoseconds> starts;
    for (const auto& [row, first] : finder.rows()) {
      Nanoseconds& start = starts.try_emplace(row.process, first).first->second;
      start = std::min(start, first);
    }
    std::map<std::uint32_t, timeline::GroupId> groups;
    for (const auto& [place, start] : starts) {
      const HostProcess& process = trace.processes[place];
      groups[place] = outline.add_group(
          {.name = fmt::format("host {} {}", process.program, process.id), .domain = timeline::Domain::host},
          timeline::Tick{start.value});
    }
    for (const auto& [row, first] : finder.rows()) {
      rows_[row] = outline.add_track(
          {.group = groups[row.process],
           .name = title_of_row(row, trace),
           .kind = row.kind == SpanKind::mark ? timeline::TrackKind::instants : timeline::TrackKind::spans});
    }
    for (const Finding& finding : trace.findings) outline.add_note(fmt::format("Host spans: {}.", finding.message));
  }

  void emit(timeline::Sink& sink) override {
    HostTrace trace;
    RowDrawer drawer(trace, tracks_, rows_, sink);
    read_host_trace(files_, trace, drawer);
  }

 private:
  std::span<const SharedSource> files_;
  HostTracks tracks_;
  HostRows rows_;
};

}  // namespace

OwnedSource host_source(std::span<const SharedSource> files, HostTracks tracks) {
  return std::make_unique<HostSource>(files, tracks);
}

}  // namespace aieutil::host_spans
