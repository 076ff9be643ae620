#pragma once

#include <algorithm>

#include "sim/model/cycle.hpp"

namespace aieutil::sim {

/// The cycles from an earlier moment to the present, and how often they are sure to be repeated exactly. Each part of
/// the model shows it its state at both moments, which can only lower that number.
class Period {
 public:
  Period(CycleNumber earlier, CycleNumber now) : earlier_(earlier), now_(now) {}

  [[nodiscard]] std::uint64_t cycles() const { return now_ - earlier_; }
  [[nodiscard]] std::uint64_t repeats() const { return repeats_; }
  /// Something runs out, other than a core's loop.
  [[nodiscard]] bool is_running_out() const { return is_running_out_; }

  void limit(std::uint64_t repeats) { repeats_ = std::min(repeats_, repeats); }
  void require(bool same) { repeats_ = same ? repeats_ : 0; }
  /// A count that falls by the same in each period. Two periods' worth is kept, so that nothing notices its end.
  void falls(std::uint64_t before, std::uint64_t count) {
    if (count == before) return;
    is_running_out_ = true;
    limit(count > before ? 0 : std::max<std::uint64_t>(count / (before - count), 2) - 2);
  }
  /// A time that is as far off as it was, or else is still the same.
  void awaits(CycleNumber before, CycleNumber time) {
    if (time == never || before == never) return require(time == before);
    if (time != before) return require(std::max(time, now_) - now_ == std::max(before, earlier_) - earlier_);
    falls(std::max(time, earlier_) - earlier_, std::max(time, now_) - now_);
  }

  // Each moves a value on by `repeats` periods.
  template <typename Count>
  void extend(Count before, Count& count) const {
    count = static_cast<Count>(count + repeats_ * (std::uint64_t{count} - before));
  }
  void postpone(CycleNumber before, CycleNumber& time) const {
    if (time != before && time > now_) time += repeats_ * cycles();
  }

 private:
  CycleNumber earlier_;
  CycleNumber now_;
  std::uint64_t repeats_ = UINT64_MAX;
  bool is_running_out_ = false;
};

}  // namespace aieutil::sim
