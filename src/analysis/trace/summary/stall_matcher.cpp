#include "analysis/trace/summary/stall_matcher.hpp"

#include <algorithm>

#include "analysis/trace/summary/pairer.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

/// On Phoenix and Strix, a wait for an input ends 8 or 9 cycles after the last word of its buffer. The port then rests
/// for at least a cycle, even if the next buffer follows at once.
constexpr std::uint32_t input_lags = 1U << 8 | 1U << 9;
/// An output's buffer is free once its last word has been read, which on Phoenix is some 22 cycles before that word
/// passes the port.
constexpr std::uint64_t longest_output_lead = 32;
constexpr std::uint32_t output_lags = 0b11;
/// Words that are no further apart than this count as one transfer.
constexpr std::uint64_t longest_pause_in_a_transfer = 64;

std::uint32_t shifted(std::uint32_t history, std::uint64_t cycles) {
  return static_cast<std::uint32_t>(std::uint64_t{history} << std::min<std::uint64_t>(cycles, 32));
}

/// A port is slow if it is at work for most of the run. Where core and port take turns on one buffer, it is slow if
/// its transfers make up the waits.
void judge_pace(Wait& wait, const LockWaits::Sum& sum, Cycles running, Cycles run) {
  constexpr double most = 0.7;
  constexpr double nearly_all = 0.9;
  const auto flowing = static_cast<double>(sum.flowing);
  const double cycles_per_word = flowing / static_cast<double>(std::max<std::uint64_t>(sum.running, 1));
  const double transfers =
      std::min(static_cast<double>(running.value) * cycles_per_word, static_cast<double>(run.value));
  const bool takes_turns = flowing >= nearly_all * static_cast<double>(sum.cycles) && flowing >= most * transfers;
  wait.pace = takes_turns || transfers >= most * static_cast<double>(run.value) ? Pace::slow : Pace::late;
  wait.transfer_cycles = Cycles{static_cast<std::uint64_t>(std::min(transfers, 1e19))};
}

/// Without the ELF file or MLIR, a link has no name.
std::string title_of_link(const CoreLink& link) {
  if (!link.name.empty()) return link.name;
  if (link.channel) return fmt::format("{} {}", link.direction == Direction::input ? "S2MM" : "MM2S", *link.channel);
  if (!link.peer) return "a lock of unknown purpose";
  return fmt::format("the buffer {} {}", link.direction == Direction::output ? "to" : "from", to_string(*link.peer));
}

/// From a label such as "S2MM 0".
CoreLink link_of_port(const SlotName& slot) {
  const std::string label = to_upper(slot.label.value_or(""));
  const bool fills = label.starts_with("S2MM ");
  const std::optional<std::uint64_t> number =
      fills || label.starts_with("MM2S ") ? parse_unsigned(std::string_view(label).substr(5)) : std::nullopt;
  if (!number) return {.name = slot.label.value_or(slot.name)};
  return {.direction = fills ? Direction::input : Direction::output, .channel = static_cast<std::uint8_t>(*number)};
}

}  // namespace

CoreSlots::CoreSlots(const UnitSetup& setup, Module module) {
  SlotMask of_core = 0;
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    const SlotName& name = setup.slots.at(slot);
    if (name.source.value_or(module) != Module::core) continue;
    of_core |= 1U << slot;
    if (meaning_of(name.name).port == PortState::running) ports |= 1U << slot;
  }
  if (const Pairer regions = Pairer::of_regions(setup); regions.slots() != 0 && (regions.slots() & ~of_core) == 0) {
    opens = regions.opening_slot();
    closes = regions.closing_slot();
  }
  vector = slot_of(setup, EventKind::vector) & of_core;
  lock = slot_of(setup, EventKind::lock_stall) & of_core;
  memory = slot_of(setup, EventKind::memory_stall) & of_core;
  stream = slot_of(setup, EventKind::stream_stall) & of_core;
  cascade = slot_of(setup, EventKind::cascade_stall) & of_core;
}

StallMatcher::StallMatcher(const UnitSetup& setup, const CoreSlots& slots) {
  if (setup.core) unwatched_ = setup.core->links;
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    if ((slots.ports >> slot & 1) == 0) continue;
    CoreLink link = link_of_port(setup.slots.at(slot));
    const auto is_same = [&](const CoreLink& other) {
      return link.channel && other.channel == link.channel && other.direction == link.direction;
    };
    if (std::ranges::any_of(ports_, is_same, &Port::link)) continue;
    if (const auto known = std::ranges::find_if(unwatched_, is_same); known != unwatched_.end()) link = *known;
    std::erase_if(unwatched_, is_same);
    if (link.direction == Direction::output) outputs_ |= 1U << slot;
    ports_.at(slot).link = std::move(link);
    port_slots_ |= 1U << slot;
  }
}

void StallMatcher::note_ports(SlotMask ports, std::uint64_t after) {
  const std::uint64_t last = last_;
  for_each_slot(ports, [&](unsigned slot) {
    Port& port = ports_[slot];
    if ((ran_ >> slot & 1) == 0) {
      ran_ |= 1U << slot;
      port.history = 0;
      port.last_high = stall_after_;
      port.moved = {};
    }
    const std::uint64_t cycles = last - after;
    const std::uint64_t pause = after - port.last_high;
    port.history = shifted(port.history, pause + cycles) | (shifted(1, cycles) - 1);
    port.moved.running += cycles;
    port.moved.flowing += cycles + (pause <= longest_pause_in_a_transfer ? pause : 0);
    port.last_high = last;
  });
}

std::uint64_t StallMatcher::file_wait(bool cut, LockWaits& waits) {
  const std::uint64_t first = first_;
  const std::uint64_t last = last_;
  decide(waits);
  const Port* input = nullptr;
  const Port* output = nullptr;
  std::size_t inputs = 0;
  for_each_slot(ran_, [&](unsigned slot) {
    const Port& port = ports_[slot];
    const std::uint32_t history = shifted(port.history, last - port.last_high);
    if ((outputs_ >> slot & 1) != 0) {
      if ((history & output_lags) != 0) output = &port;
    } else if ((history & ~(history << 1) & input_lags) != 0) {
      input = &port;
      ++inputs;
    }
  });
  const auto slot_of = [&](const Port* port) { return static_cast<unsigned>(port - ports_.data()); };
  const LockWaits::Sum wait{.cycles = last + 1 - first, .count = 1};
  const auto for_port = [&](const Port& port) {
    return LockWaits::Sum{
        .cycles = wait.cycles, .count = 1, .running = port.moved.running, .flowing = port.moved.flowing};
  };
  if (cut || inputs > 1) {
    waits.add(LockWaits::cut, wait);
  } else if (input != nullptr) {
    waits.add(slot_of(input), for_port(*input));
  } else if (output != nullptr) {
    draining_ = {.slot = slot_of(output), .wait = for_port(*output), .stall_end = last, .last_high = output->last_high};
    if (output->last_high != last) decide(waits);
  } else {
    waits.add(LockWaits::unmatched, wait);
  }
  return wait.cycles;
}

void StallMatcher::follow_output(SlotMask continued, std::uint64_t after, std::uint64_t last, LockWaits& waits) {
  if ((continued >> draining_->slot & 1) == 0 || after != draining_->last_high) return decide(waits);
  draining_->last_high = last;
  if (draining_->last_high - draining_->stall_end <= longest_output_lead) return;
  waits.add(LockWaits::unmatched, {.cycles = draining_->wait.cycles, .count = 1});
  draining_.reset();
}

std::uint64_t StallMatcher::break_off(std::uint64_t last_seen, LockWaits& waits) {
  const std::uint64_t ended = std::exchange(is_open_, false) && is_long() ? file_wait(last_ >= last_seen, waits) : 0;
  if (draining_ && draining_->last_high >= last_seen) draining_->slot = LockWaits::cut;
  decide(waits);
  return ended;
}

Wait StallMatcher::by_elimination() const {
  Wait wait;
  if (unwatched_.size() == 1) {
    static_cast<CoreLink&>(wait) = unwatched_.front();
    wait.by_elimination = true;
  } else if (!unwatched_.empty()) {
    const std::optional<Direction> direction = unwatched_.front().direction;
    const auto agrees = [&](const CoreLink& link) { return link.direction == direction; };
    if (std::ranges::all_of(unwatched_, agrees)) wait.direction = direction;
    std::ranges::transform(unwatched_, std::back_inserter(wait.candidates), title_of_link);
  }
  return wait;
}

std::vector<Wait> StallMatcher::named(const LockWaits& waits, std::span<const EventFigures> events, Cycles run) const {
  std::vector<Wait> list;
  const auto add = [&](Wait wait, const LockWaits::Sum& sum) {
    wait.cycles = Cycles{sum.cycles};
    wait.count = sum.count;
    if (sum.count != 0) list.push_back(std::move(wait));
  };
  for_each_slot(port_slots_, [&](unsigned slot) {
    Wait wait{ports_[slot].link};
    for (const CoreLink& link : unwatched_) {
      const bool may_be_it = wait.name.empty() && !link.channel && link.direction == wait.direction;
      if (may_be_it) wait.candidates.push_back(title_of_link(link));
    }
    // Only an input has that lag.
    wait.direction = wait.direction.value_or(Direction::input);
    const auto event = std::ranges::find(events, slot, &EventFigures::slot);
    if (event != events.end()) judge_pace(wait, waits.sums.at(slot), event->cycles_high, run);
    add(std::move(wait), waits.sums.at(slot));
  });
  LockWaits rest = waits;
  if (unwatched_.empty()) {
    rest.add(LockWaits::cut, waits.sums[LockWaits::unmatched]);
  } else {
    add(by_elimination(), waits.sums[LockWaits::unmatched]);
  }
  add({}, rest.sums[LockWaits::cut]);
  return list;
}

}  // namespace aieutil::trace
