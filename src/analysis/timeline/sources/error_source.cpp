#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/timeline/sources/sources.hpp"
#include "base/text.hpp"

namespace aieutil::host_spans {
namespace {

class ErrorMarks final : public timeline::TimelineSource {
 public:
  ErrorMarks(const errors::ErrorReport& report, const std::optional<ClockMap>& clocks)
      : report_(report), clocks_(clocks) {}

  void declare(timeline::Outline& outline) override {
    // Errors that have only a date can be drawn when nothing else has a host time.
    by_date_ =
        !clocks_ && !outline.first(timeline::Domain::host) &&
        std::ranges::none_of(report_.rows, [](const errors::ErrorRow& row) { return row.record.uptime.has_value(); });
    marks_.reserve(report_.rows.size());
    for (std::size_t row = 0; row < report_.rows.size(); ++row) {
      if (const std::optional<timeline::Tick> time = time_of(report_.rows[row].record))
        marks_.push_back({.row = row, .time = *time});
    }
    if (const std::size_t left_out = report_.rows.size() - marks_.size(); left_out != 0) {
      outline.add_note(
          fmt::format("Not drawn: {} from before the recording or with no time on this axis; '-r error' lists all.",
                      count_of(left_out, "error")));
    }
    if (marks_.empty()) return;
    std::ranges::stable_sort(marks_, {}, &Mark::time);
    const timeline::GroupId group = outline.add_group(
        {.name = "errors", .domain = clocks_ ? timeline::Domain::tile : timeline::Domain::host}, marks_.front().time);
    std::map<std::optional<Tile>, timeline::TrackId> tracks;
    for (Mark& mark : marks_) {
      const errors::ErrorRow row = report_.rows[mark.row];
      const std::optional<Tile>& tile = row.record.tile;
      const auto [track, is_new] = tracks.try_emplace(tile);
      if (is_new) {
        const std::string name = tile ? fmt::format("errors {} {}", to_string(*tile), row.name) : "errors";
        track->second =
            outline.add_track({.group = group, .name = std::string(trim(name)), .kind = timeline::TrackKind::instants});
      }
      mark.track = track->second;
    }
    outline.add_note("An error stands where it was logged, which may be later than it happened.");
    if (clocks_ && clocks_->alignment().samples == 1) {
      outline.add_note(
          "Errors are placed by one comparison of the log's clock with the tiles', made now, and the nominal rate. "
          "Drift moves the older ones; 'aieutil record' measures it.");
    }
  }

  void emit(timeline::Sink& sink) override {
    for (const Mark& mark : marks_) {
      const errors::ErrorRow row = report_.rows[mark.row];
      const ErrorRecord& record = row.record;
      const timeline::Argument source{.name = "source", .value = record.source};
      sink.instant(mark.track, mark.time,
                   record.event_name.value_or(record.message.value_or(errors::number_name(row.code))), {&source, 1});
    }
  }

 private:
  struct Mark {
    std::size_t row = 0;
    timeline::Tick time;
    timeline::TrackId track;
  };

  [[nodiscard]] std::optional<timeline::Tick> time_of(const ErrorRecord& record) const {
    const std::optional<Nanoseconds> time = by_date_ ? record.wall_time : record.uptime;
    if (!time || time->value < 0 || record.later_boots.value_or(0) != 0) return std::nullopt;
    if (!clocks_) return timeline::Tick{time->value};
    // A log keeps whole microseconds. One sample marks no beginning, so then the timer's own start does.
    const timeline::Tick cycle = clocks_->cycle_at_uptime(*time);
    const bool too_early =
        clocks_->alignment().samples > 1 ? *time < clocks_->first_uptime() - microseconds(1) : cycle.value < 0;
    return too_early ? std::nullopt : std::optional(cycle);
  }

  const errors::ErrorReport& report_;
  const std::optional<ClockMap>& clocks_;
  bool by_date_ = false;
  std::vector<Mark> marks_;
};

}  // namespace

OwnedSource error_source(const errors::ErrorReport& report, const std::optional<ClockMap>& clocks) {
  return std::make_unique<ErrorMarks>(report, clocks);
}

}  // namespace aieutil::host_spans
