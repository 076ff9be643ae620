#include "analysis/timeline/load.hpp"

#include <algorithm>
#include <utility>

namespace aieutil::timeline {

void Load::limit_to(std::size_t most_steps) {
  most_steps_ = most_steps;
  while (sums_.size() > most_steps) join_steps();
  sums_.shrink_to_fit();
}

void Load::join_steps() {
  const std::size_t odd = first_step_ % 2;
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    const double sum = std::exchange(sums_[index], 0);
    sums_[(index + odd) / 2] += sum;
  }
  if (!sums_.empty()) sums_.resize((sums_.size() + odd + 1) / 2);
  first_step_ /= 2;
  ++step_bits_;
}

void Load::reach(std::uint64_t time) {
  if (sums_.empty()) first_step_ = time >> step_bits_;
  if ((time >> step_bits_) - first_step_ < sums_.size()) return;
  if ((time >> step_bits_) - first_step_ == sums_.size() && sums_.size() < most_steps_) return sums_.push_back(0);
  const auto end_step = [&] { return std::max(first_step_ + sums_.size(), (time >> step_bits_) + 1); };
  while (end_step() - std::min(first_step_, time >> step_bits_) > most_steps_) join_steps();
  const std::uint64_t first = std::min(first_step_, time >> step_bits_);
  sums_.insert(sums_.begin(), first_step_ - first, 0);
  first_step_ = first;
  sums_.resize(end_step() - first);
}

void Load::add_at(std::uint64_t time, double ticks) {
  while (step_bits_ < step_bits_for(time, most_steps_)) join_steps();
  reach(time);
  sums_[(time >> step_bits_) - first_step_] += ticks;
}

void Load::add(std::span<const Ticks> spans) {
  for (auto span = spans.begin(); span != spans.end();) {
    const std::uint64_t last = span->end - 1;
    std::uint64_t ticks = span->end - span->begin;
    if ((span->begin ^ last) >> step_bits_ != 0 || (last >> step_bits_) - first_step_ >= sums_.size()) {
      add(span->begin, span->end, 1);
      ticks = 0;
    }
    // Those that follow within the same step are added up first.
    for (const std::uint64_t end = (last | (step() - 1)) + 1; ++span != spans.end() && span->end <= end;)
      ticks += span->end - span->begin;
    sums_[(last >> step_bits_) - first_step_] += static_cast<double>(ticks);
  }
}

void Load::add(std::uint64_t begin, std::uint64_t end, double weight) {
  if (begin >= end) return;
  reach(end - 1);
  reach(begin);
  for (std::uint64_t next = 0; begin < end; begin = next) {
    next = std::min((begin | (step() - 1)) + 1, end);
    sums_[(begin >> step_bits_) - first_step_] += static_cast<double>(next - begin) * weight;
  }
}

double Load::mean(double begin, double end) const {
  const auto in_steps = [&](double time) {
    return (time - static_cast<double>(this->begin())) / static_cast<double>(step());
  };
  const auto count = static_cast<double>(sums_.size());
  const double from = std::clamp(in_steps(begin), 0.0, count);
  const double to = std::clamp(in_steps(end), 0.0, count);
  double sum = 0;
  for (auto index = static_cast<std::size_t>(from); static_cast<double>(index) < to; ++index) {
    const auto place = static_cast<double>(index);
    sum += sums_[index] * (std::min(to, place + 1) - std::max(from, place));
  }
  return sum / (end - begin);
}

}  // namespace aieutil::timeline
