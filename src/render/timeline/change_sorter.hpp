#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/source.hpp"

namespace aieutil::timeline {

/// Something that happens to a VCD signal, or to all of a group's.
struct Change {
  enum class Kind : std::uint32_t { rise, fall, fire, take_value, lose_sight, regain_sight };

  std::uint64_t time = 0;
  /// A track's index, or a group's for the last two kinds.
  std::uint32_t target = 0;
  Kind kind = Kind::rise;
  double value = 0;
};

/// Puts any number of changes in time order, in bounded memory: a merge sort through scratch files.
/// Changes with one time keep their order.
class ChangeSorter {
 public:
  using Consumer = std::function<void(std::span<const Change>)>;

  /// `most_held` changes are sorted in memory, and `most_merged` files are read at once.
  explicit ChangeSorter(std::size_t most_held = 1 << 17, std::size_t most_merged = 64)
      : most_held_(most_held), most_merged_(most_merged) {}

  void add(const Change& change) {
    held_.push_back(change);
    if (held_.size() == most_held_) spill();
  }
  /// Hands over everything, in batches.
  void drain(const Consumer& consume);

 private:
  struct SortedFile {
    SharedSource changes;
    /// How many merges its changes have been through.
    unsigned level = 0;
  };

  void sort_held();
  void spill();
  static void merge(std::span<const SortedFile> files, const Consumer& consume);

  std::size_t most_held_;
  std::size_t most_merged_;
  std::vector<Change> held_;
  /// Oldest first.
  std::vector<SortedFile> files_;
};

}  // namespace aieutil::timeline
