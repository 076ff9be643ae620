#include "analysis/trace/summary/budget_keeper.hpp"

#include <algorithm>
#include <bit>

namespace aieutil::trace {

[[gnu::always_inline]] inline void BudgetKeeper::Parts::take(Parts& other) {
  region += std::exchange(other.region, 0);
  outside += std::exchange(other.outside, 0);
  lost += std::exchange(other.lost, 0);
  stream += std::exchange(other.stream, 0);
  cascade += std::exchange(other.cascade, 0);
  memory += std::exchange(other.memory, 0);
  locks.take(other.locks);
}

BudgetKeeper::BudgetKeeper(const UnitSetup& setup, Module module, Allowance& allowance)
    : slots_(setup, module),
      markers_(slots_.markers()),
      stalls_(setup, slots_),
      regions_(setup.core ? &*setup.core : nullptr, allowance) {}

Watch BudgetKeeper::watch() const {
  const auto byte = [](SlotMask slots) { return static_cast<std::uint8_t>(slots); };
  // A cycle has one reason for its stall, so that the parts add up: a lock, else a stream, a cascade, or memory.
  return {.high = byte(markers_),
          .continued = byte(slots_.lock),
          .counted = {byte(slots_.vector), byte(slots_.stream), byte(slots_.cascade), byte(slots_.memory)},
          .overriding = byte(markers_ | slots_.lock)};
}

void BudgetKeeper::begin_anew(std::uint64_t after) {
  position_ = after;
  waited_ = 0;
  tail_.region = tail_.outside = tail_.lost = tail_.stream = tail_.cascade = tail_.memory = 0;
  dropped_.take(tail_.locks);
  between_losses_.reset();
  stalls_.forget();
}

void BudgetKeeper::run_begins(std::uint64_t after) {
  origin_ = after;
  begin_anew(after);
  counted_ = {};
  has_begun_ = is_marked_ = inside_ = false;
}

void BudgetKeeper::end_wait(std::uint64_t cycles) {
  waited_ += cycles;
  // The wait with which a trace opens is for the host to start.
  if (!has_begun_ && stalls_.first() <= origin_ + 1) begin_anew(stalls_.last());
}

[[gnu::always_inline]] inline BudgetKeeper::Stretch BudgetKeeper::end_stretch(std::uint64_t last) {
  auto& [vector, stream, cascade, memory] = counted_;
  Stretch stretch{.length = std::max(last, position_) - position_, .vector = vector, .memory = memory};
  stretch.busy = stretch.length - std::min(std::exchange(waited_, 0) + stream + cascade, stretch.length);
  position_ += stretch.length;
  // Most stretches have neither.
  if (stream != 0) tail_.stream += std::exchange(stream, 0);
  if (cascade != 0) tail_.cascade += std::exchange(cascade, 0);
  tail_.memory += std::exchange(memory, 0);
  vector = 0;
  return stretch;
}

/// What lies between a loss and an event1 is the rest of a region, even though its event0 was not seen.
void BudgetKeeper::place_after_loss(const Stretch& stretch, bool inside) {
  std::uint64_t& part = inside ? tail_.region : tail_.outside;
  part += stretch.busy;
  (inside == inside_ ? part : tail_.lost) += *between_losses_;
  between_losses_.reset();
}

void BudgetKeeper::mark(std::uint64_t cycle, SlotMask mask) {
  const bool opens = (mask & slots_.opens) != 0;
  const bool closes = (mask & slots_.closes) != 0;
  if (!has_begun_) [[unlikely]] {
    if (!opens) return;
    has_begun_ = inside_ = true;
    counted_ = {};
    return begin_anew(cycle);
  }
  const Stretch stretch = end_stretch(cycle);
  if (between_losses_) [[unlikely]] {
    place_after_loss(stretch, closes);
  } else if (inside_ && closes) {
    tail_.region += stretch.busy;
    regions_.add({.length = stretch.length,
                  .work = stretch.busy - std::min(stretch.busy, stretch.memory),
                  .vector = std::min(stretch.vector, stretch.length)});
  } else {
    tail_.outside += stretch.busy;
    if (!inside_ && opens) {
      GapSum& sum = gaps_[static_cast<std::size_t>(std::bit_width(stretch.busy))];
      ++sum.count;
      sum.cycles += stretch.busy;
    }
  }
  if (closes) commit();
  inside_ = opens;
}

/// The rest of a burst of markers, at a cost that does not grow with its count.
void BudgetKeeper::mark_again(const Burst& burst) {
  if ((burst.mask & slots_.markers()) != slots_.markers()) return mark(burst.last_high(), burst.mask);
  tail_.region += end_stretch(burst.last_high()).busy;
  regions_.add({.length = burst.period(), .work = burst.period()}, burst.count - 1);
  commit();
}

[[gnu::always_inline]] inline void BudgetKeeper::commit() {
  stalls_.decide(tail_.locks);
  marked_runs_.take(tail_);
  is_marked_ = true;
}

void BudgetKeeper::gap(std::uint64_t last_seen, std::uint64_t last_lost) {
  waited_ += stalls_.break_off(last_seen, tail_.locks);
  const Stretch stretch = end_stretch(last_seen);
  (between_losses_ ? *between_losses_ : inside_ ? tail_.region : tail_.outside) += stretch.busy;
  if (!between_losses_) between_losses_ = 0;
  tail_.lost += std::max(last_lost, position_) - position_;
  position_ = std::max(last_lost, position_);
  regions_.break_off();
}

void BudgetKeeper::run_ends(std::uint64_t last_event) {
  regions_.break_off();
  // The wait with which a trace closes is for work that never came.
  const bool ends_waiting = stalls_.is_open() && stalls_.last() >= last_event;
  if (ends_waiting) stalls_.decide(tail_.locks);
  const std::uint64_t waited = stalls_.break_off(last_event, ends_waiting ? dropped_ : tail_.locks);
  if (is_marked_) return;
  tail_.outside += std::exchange(tail_.region, 0);
  if (!ends_waiting) waited_ += waited;
  tail_.outside += end_stretch(ends_waiting ? stalls_.first() - 1 : last_event).busy + between_losses_.value_or(0);
  unmarked_runs_.take(tail_);
}

std::optional<GapPattern> BudgetKeeper::gap_pattern() const {
  GapPattern pattern;
  std::uint64_t most = 0;
  // Two neighbouring sums are taken together, since gaps of one kind may lie on both sides of a power of two.
  for (std::size_t bits = 1; bits < gaps_.size(); ++bits) {
    const std::uint64_t cycles = gaps_[bits - 1].cycles + gaps_[bits].cycles;
    if (cycles <= most) continue;
    most = cycles;
    pattern.count = gaps_[bits - 1].count + gaps_[bits].count;
    pattern.mean = Cycles{cycles / pattern.count};
  }
  for (const GapSum& sum : gaps_) pattern.among += sum.count;
  return most == 0 ? std::nullopt : std::optional(pattern);
}

void BudgetKeeper::fill(StreamReport& report) const {
  if (!is_needed()) return;
  report.region_groups = regions_.groups(slots_.vector != 0);
  const Parts& parts = marked_runs_.region != 0 ? marked_runs_ : unmarked_runs_;
  std::uint64_t seen = parts.region + parts.outside + parts.stream + parts.cascade;
  for (const LockWaits::Sum& sum : parts.locks.sums) seen += sum.cycles;
  Budget budget{.cycles = Cycles{seen + parts.lost},
                .region_cycles = Cycles{parts.region},
                .outside_cycles = Cycles{parts.outside},
                .lost_cycles = Cycles{parts.lost},
                .waits = stalls_.named(parts.locks, report.events, Cycles{seen}),
                .gaps = gap_pattern(),
                .traces_locks = slots_.lock != 0,
                .traces_regions = slots_.markers() != 0};
  if (slots_.memory != 0) budget.memory_stall_cycles = Cycles{parts.memory};
  for (const auto& [kind, cycles] :
       {std::pair(WaitKind::stream, parts.stream), std::pair(WaitKind::cascade, parts.cascade)}) {
    if (cycles == 0) continue;
    Wait& wait = budget.waits.emplace_back();
    wait.kind = kind;
    wait.cycles = Cycles{cycles};
  }
  std::ranges::stable_sort(budget.waits, std::greater{}, &Wait::cycles);
  if (seen != 0) report.budget = std::move(budget);
}

}  // namespace aieutil::trace
