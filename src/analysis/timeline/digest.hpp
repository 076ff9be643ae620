#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/timeline/load.hpp"
#include "analysis/timeline/timeline.hpp"

namespace aieutil::timeline {

/// What is kept of one track. Times count from the first tick of its domain.
struct DigestRow {
  static constexpr std::uint64_t whole = UINT64_MAX;

  Load load;
  /// The first items, as LEB128 numbers: the begin less the end of the item before, zigzagged; twice the length, plus 1
  /// if a tag follows; and that tag, which is an index into `labels` or a counter's value as the bits of a float.
  std::string items;
  /// No item that begins before this is missing from `items`.
  std::uint64_t exact_until = whole;
  /// The names of items that are not called as their track is.
  std::vector<std::string> labels;
  /// What fills the row: 1, or for a counter 100 or its highest value.
  double full = 1;
};

/// A timeline of any length, in a bounded number of bytes. The tracks that have few items keep them all. The others
/// share what is left evenly: each keeps its first items, and of the rest only the load.
class Digest final : public Sink {
 public:
  struct Limits {
    std::size_t item_bytes = 0;
    /// Of all loads together.
    std::size_t steps = 0;
  };

  /// The outline must outlive this.
  Digest(const Outline& outline, Limits limits);

  void intervals(std::span<const Interval> intervals) override;
  void span(TrackId track, Stretch stretch, std::string_view name, Arguments arguments) override;
  void instant(TrackId track, Tick time, std::string_view name, Arguments arguments) override;
  void counter(TrackId track, Tick time, double value) override;
  void unobserved(GroupId group, Stretch stretch) override;
  /// Due after the last event.
  void finish();

  // For a source that adds up a track's load by itself, so that it need not visit every interval.

  /// Due when the outline has grown, with groups that begin no earlier than the others.
  void follow_outline();
  /// How long a step must be for `Load::add_at`.
  [[nodiscard]] std::uint64_t step_up_to(std::uint64_t time) const {
    return std::uint64_t{1} << Load::step_bits_for(time, most_steps_);
  }
  /// Takes over a track of another digest, or what that has not seen of a group, whose time 0 is `zero` here.
  void adopt(TrackId track, Digest& from, TrackId theirs, Tick zero);
  void adopt(GroupId group, Digest& from, GroupId theirs, Tick zero);
  [[nodiscard]] Load& load(TrackId track) { return lanes_[track.value].row.load; }
  /// For spans that follow each other. It leaves the load as it is. False once the track takes no more items.
  bool keep(TrackId track, std::span<const Ticks> spans);
  /// For one that may hold earlier ones. This adds to the load.
  void nested_span(TrackId track, Ticks ticks) { add_span(lanes_[track.value], ticks, std::nullopt); }
  [[nodiscard]] std::uint64_t since_first(GroupId group, Tick time) const;

  [[nodiscard]] const DigestRow& row(TrackId track) const { return lanes_.at(track.value).row; }
  /// The stretches in which nothing is known of a group.
  [[nodiscard]] const DigestRow& unseen(GroupId group) const { return unseen_.at(group.value).row; }
  /// Where the last thing that is known of a group ends.
  [[nodiscard]] std::uint64_t end(GroupId group) const { return ends_.at(group.value); }

 private:
  struct Lane {
    DigestRow row;
    GroupId group;
    std::uint64_t last_end = 0;
    /// An item has begun before the end of the one before it.
    bool may_nest = false;
    /// Some places between items, from which they can be read: the bytes before it, and the end of the last item.
    std::vector<std::pair<std::size_t, std::uint64_t>> bookmarks;
    /// The latest spans are not in the load yet, since one that holds them may still come.
    std::vector<Ticks> pending;
    /// A counter's last value, and since when it has held.
    std::optional<std::pair<std::uint64_t, float>> held;
  };

  [[nodiscard]] Ticks ticks_of(const Lane& lane, Stretch stretch) const;
  [[nodiscard]] std::optional<std::uint32_t> label_of(TrackId track, std::string_view name);
  void add_span(Lane& lane, Ticks ticks, std::optional<std::uint32_t> tag);
  void add_item(Lane& lane, Ticks ticks, std::optional<std::uint32_t> tag);
  /// `last_end` is the end of the last of these items.
  void append(Lane& lane, std::string_view items, std::uint64_t last_end);
  static void cut_items(Lane& lane, std::size_t bytes);
  void adopt(Lane& lane, Lane& theirs, std::uint64_t delay);
  static void settle(Lane& lane, std::size_t count);
  void make_room();

  const Outline& outline_;
  /// By track, and by group.
  std::vector<Lane> lanes_;
  std::vector<Lane> unseen_;
  std::size_t all_steps_;
  /// For each.
  std::size_t most_steps_;
  std::vector<std::uint64_t> ends_;
  std::size_t most_bytes_;
  std::size_t most_bytes_each_;
  std::size_t bytes_ = 0;
};

}  // namespace aieutil::timeline
