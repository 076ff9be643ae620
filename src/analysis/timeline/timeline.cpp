#include "analysis/timeline/timeline.hpp"

#include "analysis/timeline/digest.hpp"

namespace aieutil::timeline {

void TimelineSource::fill(Digest& digest) { emit(digest); }

GroupId Outline::add_group(Group group, Tick first) {
  std::optional<Tick>& earliest = first_.at(static_cast<std::size_t>(group.domain));
  earliest = std::min(earliest.value_or(first), first);
  groups_.push_back(std::move(group));
  return GroupId{static_cast<std::uint32_t>(groups_.size() - 1)};
}

TrackId Outline::add_track(Track track) {
  tracks_.push_back(std::move(track));
  return TrackId{static_cast<std::uint32_t>(tracks_.size() - 1)};
}

}  // namespace aieutil::timeline
