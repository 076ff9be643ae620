#pragma once

#include <future>
#include <span>
#include <utility>
#include <vector>

#include "analysis/timeline/timeline.hpp"

namespace aieutil::timeline {

/// Gathers intervals for a sink. Another thread formats each batch while the next is filled.
class IntervalBatch {
 public:
  static constexpr std::size_t spare = 8;

  explicit IntervalBatch(Sink& sink) : sink_(sink), filling_(batch_size + spare), handed_over_(batch_size + spare) {}

  /// Where up to `spare` intervals may be put. `keep` then says how far they went.
  [[nodiscard]] Interval* room() { return filling_.data() + count_; }
  void keep(const Interval* end) {
    count_ = static_cast<std::size_t>(end - filling_.data());
    if (count_ >= batch_size) hand_over();
  }
  /// While `room` is before this, there is no need to call `keep`.
  [[nodiscard]] const Interval* limit() const { return filling_.data() + batch_size; }

  /// The sink, for other events, once it has taken all intervals that were handed over.
  Sink& idle_sink() {
    if (writing_.valid()) writing_.get();
    return sink_;
  }
  void finish() { idle_sink().intervals({filling_.data(), std::exchange(count_, 0)}); }

 private:
  static constexpr std::size_t batch_size = 1 << 15;

  void hand_over() {
    idle_sink();
    filling_.swap(handed_over_);
    const std::span<const Interval> full(handed_over_.data(), std::exchange(count_, 0));
    // Deferred only if no thread can be had.
    writing_ = std::async(std::launch::async | std::launch::deferred, [this, full] { sink_.intervals(full); });
  }

  Sink& sink_;
  std::vector<Interval> filling_;
  std::vector<Interval> handed_over_;
  std::size_t count_ = 0;
  /// Last, so that it is waited for before the batches go.
  std::future<void> writing_;
};

}  // namespace aieutil::timeline
