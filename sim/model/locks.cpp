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
  return !array_.geometry().traits().has_counting_locks && lock < locks.count;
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
  const bool is_shared = step.lock < locks.count && (locks.shared >> step.lock & 1) != 0;
  if (is_shared ? !take_turn(locks, step.lock, actor, granted) : !granted) {
    const std::pair waiter{step.lock, actor};
    if (std::ranges::find(locks.waiting, waiter) == locks.waiting.end()) locks.waiting.push_back(waiter);
    return false;
  }
  if (binary) {
    value = static_cast<std::uint8_t>(value | lock_held.put(1));
  } else if (step.value < 0) {
    value = static_cast<std::uint8_t>(value + step.value);
  }
  announce(locks, step.lock, step.value < 0 ? Change::acquired_at_least : Change::acquired_equal);
  // Someone may wait for exactly the value that is left.
  if (!binary && step.value < 0) wake(locks, step.lock);
  return true;
}

bool Locks::share(Tile tile, LockStep step, ActorId actor) {
  TileLocks& locks = tiles_[array_.index_of(tile)];
  if (step.value >= 0 || step.lock >= locks.count) return false;
  const auto is_own = [&](const Share& share) { return share.lock == step.lock && share.actor == actor; };
  if (std::ranges::none_of(locks.shares, is_own)) {
    locks.shares.push_back({.lock = step.lock, .actor = actor, .takes = static_cast<std::uint8_t>(-step.value)});
  }
  if (std::ranges::count(locks.shares, step.lock, &Share::lock) < 2) return false;
  locks.shared |= std::uint64_t{1} << step.lock;
  return true;
}

bool Locks::take_turn(TileLocks& locks, unsigned lock, ActorId actor, bool is_free) {
  const auto own = std::ranges::find_if(locks.shares,
                                        [&](const Share& share) { return share.lock == lock && share.actor == actor; });
  if (own == locks.shares.end()) return is_free;
  std::uint64_t due = 0;
  std::uint32_t last = own->ahead + 1;
  for (const Share& share : locks.shares) {
    if (share.lock != lock || share.ahead > own->ahead) continue;
    // A channel that has had as many turns as this one need not go first.
    if (&share == &*own || share.ahead < own->ahead) due += std::uint64_t{share.takes} * (own->ahead + 1 - share.ahead);
    if (&share != &*own) last = std::min(last, share.ahead);
  }
  const bool goes_ahead = std::exchange(own->may_go_ahead, false);
  own->holds_back = is_free && own->ahead > 0 && locks.values[lock] < due && !goes_ahead;
  if (own->holds_back || !is_free) return false;
  ++own->ahead;
  for (Share& share : locks.shares) {
    if (share.lock == lock) share.ahead = goes_ahead ? 0 : share.ahead - last;
  }
  return true;
}

bool Locks::let_one_go_ahead() {
  Share* least_ahead = nullptr;
  for (TileLocks& locks : tiles_) {
    for (Share& share : locks.shares) {
      if (share.holds_back && (least_ahead == nullptr || share.ahead < least_ahead->ahead)) least_ahead = &share;
    }
  }
  if (least_ahead == nullptr) return false;
  least_ahead->holds_back = false;
  least_ahead->may_go_ahead = true;
  woken.push_back(least_ahead->actor);
  return true;
}

void Locks::wake(TileLocks& locks, unsigned lock) {
  std::erase_if(locks.waiting, [&](const auto& waiter) {
    if (waiter.first == lock) woken.push_back(waiter.second);
    return waiter.first == lock;
  });
}

void Locks::clear() {
  for (TileLocks& locks : tiles_) {
    std::ranges::fill(locks.values, 0);
    locks.shares.clear();
    locks.shared = 0;
  }
}

Locks::Moment Locks::moment() const {
  Moment moment;
  for (const TileLocks& locks : tiles_) {
    moment.values.insert(moment.values.end(), locks.values.begin(), locks.values.end());
    moment.shares.insert(moment.shares.end(), locks.shares.begin(), locks.shares.end());
  }
  return moment;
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
  wake(locks, step.lock);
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
    if (place.offset != offset) continue;
    set(tile, lock, static_cast<std::uint8_t>(place.field.get(value)));
    wake(tiles_[array_.index_of(tile)], lock);
  }
  show_values(tiles_[array_.index_of(tile)]);
  return true;
}

void Locks::rewire() {
  for (const Tile tile : array_.running_tiles()) {
    TileLocks& locks = tiles_[array_.index_of(tile)];
    if (locks.count == 0) continue;
    const DmaRegisters& dma = array_.dma_at(tile);
    locks.waiting.clear();
    locks.selectors.clear();
    for (const Share& share : locks.shares) {
      const bool is_shared = share.lock < locks.count && std::ranges::count(locks.shares, share.lock, &Share::lock) > 1;
      if (is_shared) locks.shared |= std::uint64_t{1} << share.lock;
    }
    for (unsigned index = 0; array_.is_observed() && index < dma.lock_selectors; ++index) {
      const std::uint32_t word = array_.read(tile, dma.lock_selection(index));
      locks.selectors.push_back({.lock = static_cast<std::uint8_t>(DmaRegisters::selected_lock.get(word) % locks.count),
                                 .value = static_cast<std::uint8_t>(DmaRegisters::selected_lock_value.get(word))});
    }
    show_values(locks);
  }
}

}  // namespace aieutil::sim
