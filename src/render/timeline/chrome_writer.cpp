// Chrome's Trace Event JSON: a group is a process and a track is a thread.
#include <fmt/core.h>

#include <cmath>

#include "base/json.hpp"
#include "render/timeline/writer.hpp"

namespace aieutil::timeline {
namespace {

std::string json_string(std::string_view text) { return dump_json(Json(text)); }

/// ".000" to ".999".
constexpr auto thousandths = [] {
  std::array<std::array<char, 4>, 1000> table{};
  const auto digit = [](std::size_t number) { return static_cast<char>('0' + number % 10); };
  for (std::size_t n = 0; n < table.size(); ++n) table[n] = {'.', digit(n / 100), digit(n / 10), digit(n)};
  return table;
}();

/// Prints numbers that mostly have the same thousands as the one before.
class NearbyNumbers {
 public:
  char* put_thousandths(char* out, std::uint64_t number) {
    return put(thousands_.put(out, number / 1000), {thousandths[number % 1000].data(), 4});
  }
  char* put_whole(char* out, std::uint64_t number) {
    if (number >= 1000) return put(thousands_.put(out, number / 1000), {thousandths[number % 1000].data() + 1, 3});
    const unsigned zeros = (number < 100 ? 1U : 0U) + (number < 10 ? 1U : 0U);
    const std::uint32_t digits = std::bit_cast<std::uint32_t>(thousandths[number]) >> (8 + 8 * zeros);
    std::memcpy(out, &digits, sizeof digits);
    return out + 3 - zeros;
  }

 private:
  RememberedNumber<put_decimal> thousands_;
};

/// Text that is copied in whole blocks, which is quicker than calling `memcpy` for its exact length.
class BlockText {
 public:
  explicit BlockText(std::string text) : length_(text.size()), text_(std::move(text)) {
    text_.resize((length_ / block + 1) * block);
  }

  [[nodiscard]] std::size_t room() const { return text_.size(); }
  char* put(char* out) const {
    std::memcpy(out, text_.data(), block);
    if (length_ > block) std::memcpy(out, text_.data(), length_);
    return out + length_;
  }

 private:
  static constexpr std::size_t block = 80;

  std::size_t length_;
  std::string text_;
};

class ChromeWriter final : public Writer {
 public:
  explicit ChromeWriter(const Document& document) : document_(document), counts_cycles_(document.axis.counts_cycles()) {
    write_header();
    const Outline& outline = document.outline;
    for (std::size_t index = 0; index < outline.groups().size(); ++index) {
      describe("process", fmt::format(R"("pid":{})", index + 1), outline.groups()[index].name, index);
      if (!counts_cycles_) continue;
      record(fmt::format(R"("ph":"M","pid":{},"name":"process_labels","args":{{"labels":"no clock: 1 us = 1 cycle"}})",
                         index + 1));
    }
    for (const Track& track : outline.tracks()) {
      const std::string place = fmt::format(R"("pid":{},"tid":{})", track.group.value + 1, rows_.size() + 1);
      if (track.kind != TrackKind::counter) describe("thread", place, track.title(), rows_.size());
      rows_.push_back({.place = place,
                       .interval_opening = BlockText(fmt::format(",\n"
                                                                 R"({{"ph":"X",{},"name":{},"ts":)",
                                                                 place, json_string(track.name))),
                       .scale = document.scale(track.group, 1)});
      interval_room_ = std::max(interval_room_, rows_.back().interval_opening.room() + 8 * decimal_room);
    }
  }

  [[gnu::flatten]] void intervals(std::span<const Interval> intervals) override {
    NearbyNumbers times;
    NearbyNumbers durations;
    NearbyNumbers cycles;
    NearbyNumbers lengths;
    document_.bytes.append_each(intervals, interval_room_, [&](char* out, const Interval interval) {
      const Row& row = rows_[interval.track.value];
      const std::uint64_t begin = row.scale(interval.stretch.begin);
      const std::uint64_t end = row.scale(interval.stretch.end);
      out = put_time(row.interval_opening.put(out), begin, times);
      out = put_time(put(out, R"(,"dur":)"), end - begin, durations);
      out = cycles.put_whole(put(out, R"(,"args":{"cycle":)"), interval.cycle.value);
      out = lengths.put_whole(put(out, R"(,"cycles":)"), length_of(interval.stretch));
      return put(out, "}}");
    });
  }

  void span(TrackId track, Stretch stretch, std::string_view name, Arguments arguments) override {
    const Row& row = rows_.at(track.value);
    // Both ends are rounded before they are subtracted, or spans that touch would overlap.
    const std::uint64_t begin = row.scale(stretch.begin);
    const std::uint64_t end = std::max(begin, row.scale(stretch.end));
    record(fmt::format(R"("ph":"X",{},"name":{},"ts":{},"dur":{}{})", row.place, json_string(name), time_text(begin),
                       time_text(end - begin), arguments_text(arguments)));
  }

  void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) override {
    const Row& row = rows_.at(track.value);
    record(fmt::format(R"("ph":"i","s":"t",{},"name":{},"ts":{}{})", row.place, json_string(name),
                       time_text(row.scale(time)), arguments_text(arguments)));
  }

  void counter(TrackId track, Tick time, double value) override {
    if (!std::isfinite(value)) return;
    const Row& row = rows_.at(track.value);
    record(fmt::format(R"("ph":"C",{},"name":{},"ts":{},"args":{{"value":{}}})", row.place,
                       json_string(document_.track(track).name), time_text(row.scale(time)), value));
  }

  void finish() override { document_.bytes.append("\n]}\n"); }

 private:
  struct Row {
    std::string place;
    BlockText interval_opening;
    Scale scale;
  };

  void write_header() {
    const std::vector<std::string>& notes = document_.axis.notes();
    const Json about = Json::object({{"time_unit", counts_cycles_ ? "cycles" : "us"}, {"notes", notes}});
    document_.bytes.append(fmt::format(R"({{"displayTimeUnit":"ns","otherData":{},"traceEvents":[)", dump_json(about)));
  }

  void describe(std::string_view kind, std::string_view place, std::string_view name, std::size_t rank) {
    record(fmt::format(R"("ph":"M",{},"name":"{}_name","args":{{"name":{}}})", place, kind, json_string(name)));
    record(fmt::format(R"("ph":"M",{},"name":"{}_sort_index","args":{{"sort_index":{}}})", place, kind, rank));
  }

  void record(std::string_view members) {
    document_.bytes.append(std::exchange(is_first_, false) ? "\n{" : ",\n{");
    document_.bytes.append(members);
    document_.bytes.append("}");
  }

  /// The format's unit is the microsecond; it stands for a cycle when there is no clock.
  char* put_time(char* out, std::uint64_t time, NearbyNumbers& numbers) const {
    return counts_cycles_ ? numbers.put_whole(out, time) : numbers.put_thousandths(out, time);
  }

  [[nodiscard]] std::string time_text(std::uint64_t time) const {
    std::array<char, 2 * decimal_room> text{};
    NearbyNumbers numbers;
    return {text.data(), put_time(text.data(), time, numbers)};
  }

  static std::string arguments_text(Arguments arguments) {
    constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
    std::string text;
    for (const Argument& argument : arguments) {
      text += (text.empty() ? R"(,"args":{)" : ",") + json_string(argument.name) + ':';
      if (const auto* number = std::get_if<std::int64_t>(&argument.value)) {
        const bool exact = *number >= -largest_exact && *number <= largest_exact;
        text += exact ? std::to_string(*number) : json_string(std::to_string(*number));
      } else {
        text += json_string(std::get<std::string_view>(argument.value));
      }
    }
    return text.empty() ? text : text + '}';
  }

  Document document_;
  bool counts_cycles_;
  bool is_first_ = true;
  std::vector<Row> rows_;
  std::size_t interval_room_ = 0;
};

}  // namespace

std::unique_ptr<Writer> chrome_writer(const Document& document) { return std::make_unique<ChromeWriter>(document); }

}  // namespace aieutil::timeline
