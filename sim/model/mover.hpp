#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "driver/trace_mover.hpp"
#include "sim/model/host_memory.hpp"

namespace aieutil::sim {

/// A trace mover in the PL, with words of 16 bytes. From version 2 on it holds words back until it has a whole burst.
class Mover {
 public:
  static constexpr std::uint8_t word_bytes = 16;

  Mover(HostMemory& memory, std::uint8_t major_version) : memory_(memory), major_version_(major_version) {}

  [[nodiscard]] std::uint32_t read(Offset offset) const;
  void write(Offset offset, std::uint32_t value);

  [[nodiscard]] bool is_open() const { return active_; }
  /// Gives how many of the stream's words it has taken.
  std::size_t receive(std::span<const std::uint32_t> words);

  static void saved(auto& self, auto& archive) { archive(self.settings_, self.active_, self.taken_, self.held_); }

 private:
  [[nodiscard]] std::uint32_t setting(Offset offset) const;
  [[nodiscard]] std::uint64_t long_setting(Offset low) const;
  [[nodiscard]] std::uint64_t capacity() const { return long_setting(MoverRegisters::capacity) * word_bytes; }
  void write_held();

  HostMemory& memory_;
  std::uint8_t major_version_;
  std::map<Offset, std::uint32_t> settings_;
  bool active_ = false;
  /// Bytes since the start, with those that are held back.
  std::uint64_t taken_ = 0;
  std::vector<std::uint32_t> held_;
};

}  // namespace aieutil::sim
