#include "sim/model/locks.hpp"

#include <algorithm>

namespace aieutil::sim {
namespace {

// A binary lock.
constexpr Field lock_held = bit(0);
constexpr Field lock_bit = bit(1);

constexpr int highest_count = 63;
constexpr unsigned events_per_selector = 4;
constexpr unsigned equal_to_value = 3;

}  // namespace

Locks::Locks(const TileArray& array, EventNetwork& network)
    : array_(array), network_(network), tiles_(array.tile_count()) {
  for (const Tile tile : array.running_tiles()) {
    if (!array.has_dma(tile)) continue;
    const Unit unit = array.dma_unit(tile);
    TileLocks& locks = tiles_[array.index_of(tile)];
    locks.unit = array.index_of(unit);
    locks.first_event = causes_of(array.generation(), unit.module).first_lock;
    locks.count = array.dma_at(tile).locks;
    locks.values.resize(unit.module == Module::memory ? first_private_lock + private_locks : locks.count);
  }
}

bool Locks::is_binary(const TileLocks& locks, unsigned lock) const {
  return array_.generation() == Generation::aie && lock < locks.count;
}

bool Locks::acquire(Tile tile, LockStep step, ActorId actor) {
  TileLocks& locks = tiles_[array_.index_of(tile)];
  if (step.lock >= locks.values.size()) return false;
  std::uint8_t& value = locks.values[step.lock];
  const bool binary = is_binary(locks, step.lock);
  const bool granted = binary
                           ? !lock_held.is_set(value) && (step.value < 0 || lock_bit.is_set(value) == (step.value != 0))
                       : step.value < 0 ? value >= -step.value
                                        : value == static_cast<std::uint8_t>(step.value);
  if (!granted) {
    if (std::ranges::find(locks.waiting, actor) == locks.waiting.end()) locks.waiting.push_back(actor);
    return false;
  }
  if (binary) {
    value = static_cast<std::uint8_t>(value | lock_held.put(1));
  } else if (step.value < 0) {
    value = static_cast<std::uint8_t>(value + step.value);
  }
  announce(locks, step.lock, step.value < 0 ? Change::acquired_at_least : Change::acquired_equal);
  return true;
}

void Locks::release(Tile tile, LockStep step) {
  TileLocks& locks = tiles_[array_.index_of(tile)];
  if (step.lock >= locks.values.size()) return;
  std::uint8_t& value = locks.values[step.lock];
  if (is_binary(locks, step.lock)) {
    value = static_cast<std::uint8_t>(lock_bit.put(step.value < 0 ? lock_bit.is_set(value) : step.value != 0));
  } else {
    value = static_cast<std::uint8_t>(std::clamp(value + step.value, 0, highest_count));
  }
  announce(locks, step.lock, Change::released);
  woken.insert(woken.end(), locks.waiting.begin(), locks.waiting.end());
  locks.waiting.clear();
}

void Locks::release_filled(Tile tile, LockStep step) {
  release(tile, step);
  TileLocks& locks = tiles_[array_.index_of(tile)];
  if (std::exchange(locks.filled_in, array_.now) != array_.now) locks.filled = 0;
  if (step.lock < locks.count) locks.filled |= std::uint64_t{1} << step.lock;
}

bool Locks::was_just_filled(Tile tile, unsigned lock) const {
  const TileLocks& locks = tiles_[array_.index_of(tile)];
  return locks.filled_in == array_.now && lock < locks.count && (locks.filled >> lock & 1) != 0;
}

void Locks::announce(const TileLocks& locks, unsigned lock, Change change) {
  EventSet events;
  if (is_binary(locks, lock)) events.insert(event_after(locks.first_event, 2 * lock + (change == Change::released)));
  for (unsigned index = 0; index < locks.selectors.size(); ++index) {
    if (locks.selectors[index].lock != lock) continue;
    events.insert(event_after(locks.first_event, events_per_selector * index + static_cast<unsigned>(change)));
  }
  if (!events.any()) return;
  network_.pulse(locks.unit, events);
  show_values(locks);
}

void Locks::show_values(const TileLocks& locks) {
  EventSet which;
  EventSet equal;
  for (unsigned index = 0; index < locks.selectors.size(); ++index) {
    const Selector& selector = locks.selectors[index];
    const EventId event = event_after(locks.first_event, events_per_selector * index + equal_to_value);
    which.insert(event);
    equal.assign(event, locks.values[selector.lock] == selector.value);
  }
  network_.set_levels(locks.unit, which, equal);
}

void Locks::set(Tile tile, unsigned lock, std::uint8_t value) { tiles_[array_.index_of(tile)].values.at(lock) = value; }

std::optional<std::uint32_t> Locks::read(Tile tile, Offset offset) const {
  const TileLocks& locks = tiles_[array_.index_of(tile)];
  const DmaRegisters& dma = array_.dma_at(tile);
  std::optional<std::uint32_t> word;
  for (unsigned lock = 0; lock < locks.count; ++lock) {
    const RegisterField place = dma.lock_value(lock);
    if (place.offset == offset) word = word.value_or(0) | place.field.put(locks.values[lock]);
  }
  return word;
}

bool Locks::write(Tile tile, Offset offset, std::uint32_t value) {
  if (!read(tile, offset)) return false;
  const DmaRegisters& dma = array_.dma_at(tile);
  for (unsigned lock = 0; lock < dma.locks; ++lock) {
    const RegisterField place = dma.lock_value(lock);
    if (place.offset == offset) set(tile, lock, static_cast<std::uint8_t>(place.field.get(value)));
  }
  return true;
}

void Locks::rewire() {
  for (const Tile tile : array_.running_tiles()) {
    TileLocks& locks = tiles_[array_.index_of(tile)];
    if (locks.count == 0) continue;
    const DmaRegisters& dma = array_.dma_at(tile);
    locks.waiting.clear();
    locks.selectors.clear();
    for (unsigned index = 0; index < dma.lock_selectors; ++index) {
      const std::uint32_t word = array_.read(tile, dma.lock_selection(index));
      locks.selectors.push_back({.lock = static_cast<std::uint8_t>(DmaRegisters::selected_lock.get(word) % locks.count),
                                 .value = static_cast<std::uint8_t>(DmaRegisters::selected_lock_value.get(word))});
    }
    show_values(locks);
  }
}

}  // namespace aieutil::sim
