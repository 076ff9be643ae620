// One CSV row for each region, call, wait, interval of an event, loss, span and instant.

#include <fmt/core.h>

#include <algorithm>

#include "render/timeline/writer.hpp"
#include "render/writers/csv_writer.hpp"

namespace aieutil::timeline {
namespace {

class IntervalWriter final : public Writer {
 public:
  explicit IntervalWriter(const Document& document) : document_(document) {
    document.bytes.append("column,row,module,kernel,kind,name,detail,cycle,cycles,start_cycle,start_ns,duration_ns\n");
    for (const Track& track : document.outline.tracks()) {
      const Group& group = document.outline.groups().at(track.group.value);
      const bool on_host = group.domain == Domain::host;
      const std::string place =
          group.tile ? fmt::format("{},{}", group.tile->column.value, group.tile->row.value) : ",";
      const bool is_plain_span = !group.module && track.role != TrackRole::lost;
      const std::string_view other_kind = track.kind == TrackKind::instants ? "instant" : "span";
      Row& row = rows_.emplace_back(
          Row{.owner = fmt::format("{},{},{},{},", place,
                                   group.module ? name_of(*group.module)
                                   : on_host    ? "host"
                                                : "",
                                   csv_text(group.kernel), is_plain_span ? other_kind : name_of(track.role)),
              .counts_cycles = !on_host,
              .has_time = on_host || document.axis.rate(),
              .first = *document.outline.first(group.domain),
              .nanoseconds = document.scale(track.group, 1)});
      row.start = row.owner + csv_text(track.name) + ',' + csv_text(track.detail) + ',';
      longest_start_ = std::max(longest_start_, row.start.size());
    }
  }

  void intervals(std::span<const Interval> intervals) override {
    document_.bytes.append_each(intervals, longest_start_ + figures_room, [this](char* out, const Interval& interval) {
      const Row& row = rows_[interval.track.value];
      return put_figures(put_decimal(put(out, row.start), interval.cycle.value), row, interval.stretch, {});
    });
  }

  void span(TrackId track, Stretch stretch, std::string_view name, Arguments arguments) override {
    const auto figure = [&](std::string_view key) -> std::optional<std::uint64_t> {
      const auto found = std::ranges::find(arguments, key, &Argument::name);
      const auto* number = found == arguments.end() ? nullptr : std::get_if<std::int64_t>(&found->value);
      return number == nullptr ? std::nullopt : std::optional(static_cast<std::uint64_t>(*number));
    };
    const Row& row = rows_[track.value];
    const Track& own = document_.track(track);
    // A track that holds spans of many names tells whose they are: a thread's, or a tile's errors.
    const std::string start =
        name == own.name ? row.start : row.owner + csv_text(name) + ',' + csv_text(own.title()) + ',';
    char* out = put(document_.bytes.room(start.size() + figures_room), start);
    if (const auto cycle = figure("cycle")) out = put_decimal(out, *cycle);
    document_.bytes.keep(put_figures(out, row, stretch, figure("cycles")));
  }

  void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) override {
    span(track, {.begin = time, .end = time}, name, arguments);
  }

  /// A count is no interval; `-r profile -f csv` has the samples.
  void counter(TrackId /*track*/, Tick /*time*/, double /*value*/) override {}
  void finish() override {}

 private:
  static constexpr std::size_t figures_room = 5 * (decimal_room + 1);

  struct Row {
    /// The cells before the name, and those before the figures.
    std::string owner;
    std::string start;
    bool counts_cycles = false;
    bool has_time = false;
    Tick first;
    Scale nanoseconds;
  };

  /// The cells after `cycle`.
  static char* put_figures(char* out, const Row& row, Stretch stretch, std::optional<std::uint64_t> cycles) {
    const auto cell = [&](bool is_known, std::uint64_t number) {
      *out++ = ',';
      if (is_known) out = put_decimal(out, number);
    };
    const std::uint64_t begin = row.nanoseconds(stretch.begin);
    cell(row.counts_cycles || cycles, cycles.value_or(length_of(stretch)));
    cell(row.counts_cycles, length_of({.begin = row.first, .end = stretch.begin}));
    cell(row.has_time, begin);
    cell(row.has_time, row.nanoseconds(stretch.end) - begin);
    *out = '\n';
    return out + 1;
  }

  Document document_;
  std::vector<Row> rows_;
  std::size_t longest_start_ = 0;
};

}  // namespace

std::unique_ptr<Writer> interval_writer(const Document& document) { return std::make_unique<IntervalWriter>(document); }

}  // namespace aieutil::timeline
