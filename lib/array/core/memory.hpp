#pragma once

// A core's view of data memory. Only its own memory outside DMA buffers is ever known. That rests on two assumptions:
// a store to an unknown address spares what is known, and so does a kernel unless it is handed a pointer to it.

#include <vector>

#include "array/core/arithmetic.hpp"
#include "array/core/interpreter.hpp"

namespace aieutil::scalar {

class Memory {
 public:
  Memory(const DataMemory& configured, std::vector<Word>& changed, Arithmetic& arithmetic)
      : configured_(configured), changed_(changed), arithmetic_(arithmetic) {}

  /// Of 1, 2 or 4 bytes, extended with zeros.
  [[nodiscard]] Value load(Value address, std::uint8_t bytes) const;
  void store(Value address, std::uint8_t bytes, Value value);
  /// A kernel has been given this pointer.
  void lend(Value address, Value stack_pointer);

 private:
  /// A stretch of addresses, both ends included.
  struct Area {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    bool trusted = false;
  };

  [[nodiscard]] Area area_of(std::uint32_t address) const;
  [[nodiscard]] Area gap_at(std::uint32_t address, Area area) const;
  [[nodiscard]] Word word_at(std::uint32_t offset) const;
  void put(const Word& word);

  const DataMemory& configured_;
  std::vector<Word>& changed_;
  Arithmetic& arithmetic_;
};

}  // namespace aieutil::scalar
