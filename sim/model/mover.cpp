#include "sim/model/mover.hpp"

namespace aieutil::sim {

std::uint32_t Mover::setting(Offset offset) const {
  const auto found = settings_.find(offset);
  return found == settings_.end() ? 0 : found->second;
}

std::uint64_t Mover::long_setting(Offset low) const {
  return std::uint64_t{setting(Offset{low.value + 4})} << 32U | setting(low);
}

std::uint32_t Mover::read(Offset offset) const {
  const std::uint64_t count = taken_ / (major_version_ >= 2 ? word_bytes : 8);
  if (offset == MoverRegisters::written) return static_cast<std::uint32_t>(count);
  if (offset.value == MoverRegisters::written.value + 4) return static_cast<std::uint32_t>(count >> 32U);
  if (offset == MoverRegisters::control) return active_ ? 1 : 0;
  return setting(offset);
}

void Mover::write(Offset offset, std::uint32_t value) {
  settings_[offset] = value;
  if ((value & 1U) == 0) return;
  if (offset == MoverRegisters::reset) {
    write_held();
    active_ = false;
    if (major_version_ < 2) taken_ = 0;
  } else if (offset == MoverRegisters::control && !active_) {
    active_ = true;
    taken_ = 0;
  }
}

void Mover::write_held() {
  if (capacity() != 0) {
    memory_.write(long_setting(MoverRegisters::address) + (taken_ - 4 * held_.size()) % capacity(), held_);
  }
  held_.clear();
}

std::size_t Mover::receive(std::span<const std::uint32_t> words) {
  const std::size_t burst_bytes = major_version_ >= 2 ? MoverRegisters::burst_words * word_bytes : word_bytes;
  std::size_t count = 0;
  for (; count < words.size() && active_; ++count) {
    held_.push_back(words[count]);
    taken_ += 4;
    const bool at_end = capacity() == 0 || taken_ % capacity() == 0;
    if (at_end || 4 * held_.size() >= burst_bytes) write_held();
    active_ = !at_end || setting(MoverRegisters::circular) != 0;
  }
  return count;
}

}  // namespace aieutil::sim
