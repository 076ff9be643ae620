#include "array/core/interpreter.hpp"

#include <algorithm>

#include "array/core/machine.hpp"

namespace aieutil::scalar {

Effects& Effects::operator|=(const Effects& other) {
  event0 |= other.event0;
  event1 |= other.event1;
  reads_stream |= other.reads_stream;
  writes_stream |= other.writes_stream;
  reads_cascade |= other.reads_cascade;
  writes_cascade |= other.writes_cascade;
  writes_registers |= other.writes_registers;
  unseen_code |= other.unseen_code;
  return *this;
}

bool is_intact(const State& state) {
  const auto is_possible = [](const Pending& result) {
    const bool stores = result.kind == Pending::store_byte || result.kind == Pending::store_half;
    return result.kind <= Pending::store_half && result.bundles > 0 && result.reg < reg::count &&
           (!stores || result.value.bits < 1U << 20);
  };
  const auto out_of_order = [](const Word& a, const Word& b) { return a.offset >= b.offset; };
  return std::ranges::all_of(state.pending, is_possible) &&
         std::ranges::adjacent_find(state.memory, out_of_order) == state.memory.end();
}

std::optional<TileLock> lock_of(Tile core, std::uint8_t id) {
  constexpr std::array<std::array<int, 2>, 4> sides{{{0, -1}, {-1, 0}, {0, 1}, {0, 0}}};
  if (id >= 16 * sides.size()) return std::nullopt;
  const int column = core.column.value + sides[id / 16][0];
  const int row = core.row.value + sides[id / 16][1];
  if (column < 0 || row < 0) return std::nullopt;
  return TileLock{tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row)),
                  static_cast<std::uint8_t>(id % 16)};
}

bool can_interpret(Generation generation) { return instruction_set(generation) != nullptr; }

Interpreter::Interpreter(Generation generation, std::span<const std::uint32_t> code, DataMemory memory)
    : program_(std::make_shared<Program>(*instruction_set(generation), code, std::move(memory))) {}

Step Interpreter::next(State& state, std::uint32_t most_bundles) const {
  return Machine(*program_, state).next(most_bundles);
}

void Interpreter::write(State& state, std::uint32_t offset, std::uint32_t word) {
  offset &= ~3U;
  auto at = std::ranges::lower_bound(state.memory, offset, {}, &Word::offset);
  if (at == state.memory.end() || at->offset != offset) at = state.memory.emplace(at);
  *at = {.offset = offset, .known_bytes = 0xF, .from_outside = true, .bits = word};
}

}  // namespace aieutil::scalar
