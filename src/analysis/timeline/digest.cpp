#include "analysis/timeline/digest.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace aieutil::timeline {
namespace {

constexpr std::size_t fewest_steps = 16;
constexpr std::size_t most_steps_of_a_track = 4096;
constexpr std::size_t most_labels = 32;
constexpr std::size_t most_pending = 64;
/// Twice this still fits a number.
constexpr std::uint64_t latest_time = std::uint64_t{1} << 62;

constexpr std::size_t bytes_between_bookmarks = 4096;
constexpr std::size_t most_number_bytes = 10;

char* put_number(char* bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) *bytes++ = static_cast<char>(number | 0x80);
  *bytes++ = static_cast<char>(number);
  return bytes;
}

std::uint64_t take_number(const std::string& bytes, std::size_t& at) {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[at++]);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

}  // namespace

Digest::Digest(const Outline& outline, Limits limits)
    : outline_(outline),
      all_steps_(limits.steps),
      most_steps_(most_steps_of_a_track),
      most_bytes_(limits.item_bytes),
      most_bytes_each_(limits.item_bytes) {
  follow_outline();
}

void Digest::follow_outline() {
  const std::size_t count = std::max<std::size_t>(outline_.tracks().size() + outline_.groups().size(), 1);
  const std::size_t steps = std::bit_floor(std::clamp(all_steps_ / count, fewest_steps, most_steps_of_a_track));
  if (std::exchange(most_steps_, steps) != steps) {
    for (std::vector<Lane>* lanes : {&lanes_, &unseen_}) {
      for (Lane& lane : *lanes) lane.row.load.limit_to(steps);
    }
  }
  for (const Track& track : std::span(outline_.tracks()).subspan(lanes_.size())) {
    const double full = track.kind == TrackKind::counter ? 100 : 1;
    lanes_.push_back({.row = {.load = Load(steps), .full = full}, .group = track.group});
  }
  while (unseen_.size() < outline_.groups().size())
    unseen_.push_back({.row = {.load = Load(steps)}, .group = GroupId{static_cast<std::uint32_t>(unseen_.size())}});
  ends_.resize(unseen_.size());
}

void Digest::adopt(TrackId track, Digest& from, TrackId theirs, Tick zero) {
  Lane& lane = lanes_.at(track.value);
  adopt(lane, from.lanes_.at(theirs.value), since_first(lane.group, zero));
}

void Digest::adopt(GroupId group, Digest& from, GroupId theirs, Tick zero) {
  const std::uint64_t delay = since_first(group, zero);
  if (delay != 0) add_item(unseen_.at(group.value), {.end = delay}, std::nullopt);
  adopt(unseen_.at(group.value), from.unseen_.at(theirs.value), delay);
  ends_.at(group.value) = std::min(delay + from.end(theirs), latest_time);
}

void Digest::adopt(Lane& lane, Lane& theirs, std::uint64_t delay) {
  DigestRow row = std::move(theirs.row);
  row.load.limit_to(most_steps_);
  row.load.delay(delay);
  if (row.exact_until != DigestRow::whole) row.exact_until += delay;
  bytes_ -= lane.row.items.size();
  if (!row.items.empty()) {
    // Only the first item's place counts from time 0.
    std::size_t length = 0;
    std::array<char, most_number_bytes> place{};
    lane.row.items.append(place.data(),
                          put_number(place.data(), take_number(row.items, length) + 2 * (delay - lane.last_end)));
    row.items.erase(0, length);
  }
  row.items.insert(0, lane.row.items);
  lane.row = std::move(row);
  lane.may_nest = theirs.may_nest;
  bytes_ += lane.row.items.size();
  while (bytes_ > most_bytes_) make_room();
}

std::uint64_t Digest::since_first(GroupId group, Tick time) const {
  const Tick first = *outline_.first(outline_.groups()[group.value].domain);
  const std::uint64_t since = static_cast<std::uint64_t>(time.value) - static_cast<std::uint64_t>(first.value);
  return time < first ? 0 : std::min(since, latest_time);
}

Ticks Digest::ticks_of(const Lane& lane, Stretch stretch) const {
  const std::uint64_t begin = since_first(lane.group, stretch.begin);
  return {.begin = begin, .end = std::max(begin, since_first(lane.group, stretch.end))};
}

std::optional<std::uint32_t> Digest::label_of(TrackId track, std::string_view name) {
  std::vector<std::string>& labels = lanes_[track.value].row.labels;
  const auto index = static_cast<std::uint32_t>(std::ranges::find(labels, name) - labels.begin());
  if (name == outline_.tracks()[track.value].name || index == most_labels) return std::nullopt;
  if (index == labels.size()) labels.emplace_back(name);
  return index;
}

void Digest::append(Lane& lane, std::string_view items, std::uint64_t last_end) {
  lane.row.items += items;
  lane.last_end = last_end;
  if (lane.row.items.size() / bytes_between_bookmarks > lane.bookmarks.size())
    lane.bookmarks.emplace_back(lane.row.items.size(), last_end);
  bytes_ += items.size();
  while (bytes_ > most_bytes_) make_room();
}

void Digest::add_item(Lane& lane, Ticks ticks, std::optional<std::uint32_t> tag) {
  DigestRow& row = lane.row;
  ends_[lane.group.value] = std::max(ends_[lane.group.value], ticks.end);
  if (row.exact_until != DigestRow::whole || row.items.size() >= most_bytes_each_) {
    row.exact_until = std::min(row.exact_until, ticks.begin);
    return;
  }
  lane.may_nest = lane.may_nest || ticks.begin < lane.last_end;
  std::array<char, 3 * most_number_bytes> item{};
  char* end = put_number(item.data(), ticks.begin >= lane.last_end ? 2 * (ticks.begin - lane.last_end)
                                                                   : 2 * (lane.last_end - ticks.begin) - 1);
  end = put_number(end, 2 * (ticks.end - ticks.begin) + (tag ? 1 : 0));
  append(lane, {item.data(), tag ? put_number(end, *tag) : end}, ticks.end);
}

bool Digest::keep(TrackId track, std::span<const Ticks> spans) {
  Lane& lane = lanes_[track.value];
  while (!spans.empty() && lane.row.exact_until == DigestRow::whole) {
    if (lane.row.items.size() >= most_bytes_each_) {
      lane.row.exact_until = spans.front().begin;
      break;
    }
    constexpr std::size_t bytes_at_once = 512;
    std::array<char, bytes_at_once + 2 * most_number_bytes> items;  // NOLINT(*-member-init)
    char* end = items.data();
    const char* const limit = end + std::min(bytes_at_once, most_bytes_each_ - lane.row.items.size());
    std::uint64_t last_end = lane.last_end;
    for (; !spans.empty() && end < limit; spans = spans.subspan(1)) {
      const auto [begin, span_end] = spans.front();
      end = put_number(put_number(end, 2 * (begin - last_end)), 2 * (span_end - begin));
      last_end = span_end;
    }
    append(lane, {items.data(), end}, last_end);
  }
  return lane.row.exact_until == DigestRow::whole;
}

/// Drops the items that do not fit in so many bytes.
void Digest::cut_items(Lane& lane, std::size_t bytes) {
  DigestRow& row = lane.row;
  std::erase_if(lane.bookmarks, [&](const auto& bookmark) { return bookmark.first > bytes; });
  auto [kept, end] = lane.bookmarks.empty() ? std::pair<std::size_t, std::uint64_t>() : lane.bookmarks.back();
  // A span that holds others comes after them, so a later item may begin earlier.
  for (std::size_t at = kept; at < row.items.size() && (lane.may_nest || at <= bytes);) {
    const std::uint64_t step = take_number(row.items, at);
    const std::uint64_t begin = step % 2 == 0 ? end + step / 2 : end - (step + 1) / 2;
    const std::uint64_t length = take_number(row.items, at);
    if (length % 2 != 0) take_number(row.items, at);
    end = begin + length / 2;
    if (at <= bytes) kept = at;
    if (at > bytes) row.exact_until = std::min(row.exact_until, begin);
  }
  row.items.resize(kept);
  row.items.shrink_to_fit();
}

/// Cuts the longest tracks by a quarter.
void Digest::make_room() {
  const std::array both{&lanes_, &unseen_};
  std::size_t longest = 0;
  for (const std::vector<Lane>* lanes : both) {
    for (const Lane& lane : *lanes) longest = std::max(longest, lane.row.items.size());
  }
  most_bytes_each_ = longest * 3 / 4;
  bytes_ = 0;
  for (std::vector<Lane>* lanes : both) {
    for (Lane& lane : *lanes) {
      if (lane.row.items.size() > most_bytes_each_) cut_items(lane, most_bytes_each_);
      bytes_ += lane.row.items.size();
    }
  }
}

void Digest::settle(Lane& lane, std::size_t count) {
  for (const Ticks& ticks : std::span(lane.pending).first(count)) lane.row.load.add(ticks.begin, ticks.end, 1);
  lane.pending.erase(lane.pending.begin(), lane.pending.begin() + static_cast<std::ptrdiff_t>(count));
}

void Digest::add_span(Lane& lane, Ticks ticks, std::optional<std::uint32_t> tag) {
  add_item(lane, ticks, tag);
  // An instant weighs one tick, so that it shows.
  ticks.end = std::max(ticks.end, ticks.begin + 1);
  std::vector<Ticks>& pending = lane.pending;
  for (; !pending.empty() && pending.back().end > ticks.begin && pending.back().begin < ticks.end; pending.pop_back())
    ticks = {.begin = std::min(ticks.begin, pending.back().begin), .end = std::max(ticks.end, pending.back().end)};
  pending.push_back(ticks);
  if (pending.size() == most_pending) settle(lane, most_pending / 2);
}

void Digest::intervals(std::span<const Interval> intervals) {
  for (const Interval& interval : intervals) {
    Lane& lane = lanes_[interval.track.value];
    add_span(lane, ticks_of(lane, interval.stretch), std::nullopt);
  }
}

void Digest::span(TrackId track, Stretch stretch, std::string_view name, Arguments /*arguments*/) {
  Lane& lane = lanes_[track.value];
  add_span(lane, ticks_of(lane, stretch), label_of(track, name));
}

void Digest::instant(TrackId track, Tick time, std::string_view name, Arguments arguments) {
  span(track, {.begin = time, .end = time}, name, arguments);
}

void Digest::counter(TrackId track, Tick time, double value) {
  if (!std::isfinite(value)) return;
  Lane& lane = lanes_[track.value];
  const std::uint64_t now = since_first(lane.group, time);
  if (const auto held = lane.held; held && held->first < now) {
    add_item(lane, {.begin = held->first, .end = now}, std::bit_cast<std::uint32_t>(held->second));
    lane.row.load.add(held->first, now, held->second);
  }
  lane.held = {now, static_cast<float>(std::clamp(value, 0.0, 1e30))};
  lane.row.full = std::max<double>(lane.row.full, lane.held->second);
}

void Digest::unobserved(GroupId group, Stretch stretch) {
  Lane& lane = unseen_[group.value];
  const Ticks ticks = ticks_of(lane, stretch);
  if (stretch.end == end_of_time) {
    ends_[group.value] = std::max(ends_[group.value], ticks.begin);
  } else if (ticks.begin < ticks.end) {
    add_span(lane, ticks, std::nullopt);
  }
}

void Digest::finish() {
  for (std::vector<Lane>* lanes : {&lanes_, &unseen_}) {
    for (Lane& lane : *lanes) settle(lane, lane.pending.size());
  }
}

}  // namespace aieutil::timeline
