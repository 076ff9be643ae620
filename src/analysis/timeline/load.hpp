#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace aieutil::timeline {

/// From `begin` up to but not including `end`, counted from the first tick of a track's domain.
struct Ticks {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// How much of each step of time a track covers. When the steps would be too many, each two become one. Times count
/// from the first tick of the track's domain.
class Load {
 public:
  explicit Load(std::size_t most_steps) : most_steps_(most_steps) {}

  /// The shortest step with which so many reach from 0 to `time`.
  [[nodiscard]] static unsigned step_bits_for(std::uint64_t time, std::size_t most_steps) {
    return static_cast<unsigned>(std::bit_width(time >> (std::bit_width(most_steps) - 1)));
  }
  void limit_to(std::size_t most_steps);
  /// Moves all to a later time. Nothing is added after that.
  void delay(std::uint64_t ticks) { delay_ = ticks; }
  void add(std::uint64_t begin, std::uint64_t end, double weight);
  /// The same with a weight of 1, for spans that follow each other.
  void add(std::span<const Ticks> spans);
  /// For ticks that lie somewhere in the step of `time`, which is as long as `step_bits_for` says.
  void add_at(std::uint64_t time, double ticks);

  [[nodiscard]] std::uint64_t step() const { return std::uint64_t{1} << step_bits_; }
  [[nodiscard]] std::uint64_t begin() const { return delay_ + (first_step_ << step_bits_); }
  /// The ticks covered in each step, times their weight.
  [[nodiscard]] const std::vector<double>& sums() const { return sums_; }
  /// The mean from `begin` up to `end`, taking each step as evenly covered.
  [[nodiscard]] double mean(double begin, double end) const;

 private:
  void reach(std::uint64_t time);
  void join_steps();

  std::size_t most_steps_;
  unsigned step_bits_ = 0;
  std::uint64_t first_step_ = 0;
  std::uint64_t delay_ = 0;
  std::vector<double> sums_;
};

}  // namespace aieutil::timeline
