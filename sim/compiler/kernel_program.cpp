#include <aieutil/stamp_buffer.hpp>
#include <algorithm>
#include <bit>

#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

// A make-believe program: a main loop that calls the kernel's function.
constexpr std::uint32_t first_acquire_pc = 0x100;
constexpr std::uint32_t enter_pc = 0x300;
constexpr std::uint32_t call_pc = 0x320;
constexpr std::uint32_t function_pc = 0x400;
constexpr std::uint32_t return_pc = 0x600;
constexpr std::uint32_t instruction_bytes = 16;

bool is_buffer(const Handover& use) { return use.via == Via::dma || use.via == Via::shared; }

/// The cycles of the work, counted from the call, in which an event is high.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  EventId event;
};

/// Steps that come before that cycle of the work.
struct Interruption {
  std::uint64_t at = 0;
  std::vector<Step> steps;
};

class ProgramWriter {
 public:
  ProgramWriter(const Geometry& geometry, const Kernel& kernel, std::vector<Handover> handovers)
      : geometry_(geometry), kernel_(kernel), handovers_(std::move(handovers)) {
    std::ranges::stable_sort(handovers_, {}, &Handover::is_output);
    std::ranges::stable_sort(handovers_, {}, &Handover::turn);
  }

  std::vector<Step> write() && {
    for (const Handover& use : handovers_) {
      if (!is_buffer(use) || (!use.is_output() && is_within_work(use))) continue;
      const auto pc = static_cast<std::uint32_t>(first_acquire_pc + instruction_bytes * steps_.size());
      steps_.push_back(lock_step(Action::acquire, use, pc));
    }
    const bool has_locks = !steps_.empty();
    if (has_locks) steps_.front().events = {event("INSTR_LOCK_ACQUIRE_REQ")};
    steps_.push_back({.pc = enter_pc, .events = {event("INSTR_EVENT_0")}, .cycles = Cycles{1}});
    add_stamps(function_pc);
    plan_work();
    add_work();
    add_stamps(return_pc - instruction_bytes);
    for (const Handover& use : handovers_) {
      if (!is_buffer(use) || (use.is_output() && is_within_work(use))) continue;
      steps_.push_back(lock_step(Action::release, use, return_pc));
    }
    steps_.push_back({.pc = return_pc, .events = {event("INSTR_RETURN")}, .cycles = Cycles{1}});
    if (has_locks) steps_.back().events.push_back(event("INSTR_LOCK_RELEASE_REQ"));
    return std::move(steps_);
  }

 private:
  [[nodiscard]] EventId event(std::string_view name) const {
    return events_of(geometry_.generation, Module::core).id_of(name);
  }

  static Step lock_step(Action action, const Handover& use, std::uint32_t pc) {
    Stall stall = Stall::lock;
    if (use.via == Via::stream) stall = use.is_output() ? Stall::stream_out : Stall::stream_in;
    if (use.via == Via::cascade) stall = use.is_output() ? Stall::cascade_out : Stall::cascade_in;
    return {.action = action,
            .pc = pc,
            .stall = stall,
            .stall_bit = use.stall_bit,
            .buffers = use.buffers,
            .lock = action == Action::acquire ? use.acquire : use.release};
  }

  void add_stamps(std::uint32_t pc) {
    for (const std::uint32_t id : kernel_.timestamps)
      steps_.push_back({.action = Action::stamp, .pc = pc, .stamp_id = id});
  }

  /// Whether the kernel's order has it take an input buffer, or hand an output buffer on, amid its other accesses.
  [[nodiscard]] bool is_within_work(const Handover& buffer) const {
    return buffer.turn && std::ranges::any_of(handovers_, [&](const Handover& other) {
             const bool lies_beyond = buffer.is_output() ? other.turn > buffer.turn : other.turn < buffer.turn;
             return lies_beyond && (!is_buffer(other) || other.is_output() != buffer.is_output());
           });
  }

  /// In the work's cycles. The accesses of an order come one after another, so they share them.
  [[nodiscard]] std::uint64_t length_of(const Handover& use) const {
    const auto streams = static_cast<std::uint64_t>(std::ranges::count(handovers_, false, is_buffer));
    return is_buffer(use) ? 0
                          : std::min<std::uint64_t>(geometry_.traits().cycles_to_move(use.words),
                                                    (kernel_.cycles - 1) / (use.turn ? streams : 1));
  }

  /// Reads come first and writes last. In an order, all that follows the first output comes last.
  [[nodiscard]] std::uint64_t begin_of(const Handover& use) const {
    if (!use.turn) return use.is_output() ? kernel_.cycles - length_of(use) : 1;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    bool comes_last = false;
    for (const Handover& other : handovers_) {
      (other.turn < use.turn ? before : after) += length_of(other);
      comes_last |= other.turn <= use.turn && other.is_output();
    }
    return comes_last ? kernel_.cycles - after : 1 + before;
  }

  /// Streams move a word to a cycle, as far as the work has cycles.
  void plan_work() {
    const std::uint64_t cycles = kernel_.cycles;
    std::uint64_t loads = 0;
    std::uint64_t stores = 0;
    for (const Handover& use : handovers_) {
      const std::uint64_t length = length_of(use);
      const std::uint64_t begin = begin_of(use);
      if (is_buffer(use)) {
        (use.is_output() ? stores : loads) += use.words;
        const Action action = use.is_output() ? Action::release : Action::acquire;
        if (is_within_work(use)) interruptions_.push_back({begin, {lock_step(action, use, function_pc)}});
        continue;
      }
      const std::string name =
          fmt::format("INSTR_{}_{}", use.via == Via::stream ? "STREAM" : "CASCADE", use.is_output() ? "PUT" : "GET");
      stretches_.push_back({begin, begin + length, event(name)});
      const std::uint32_t pc = use.is_output() ? return_pc - 2 * instruction_bytes : function_pc;
      const Step acquire = lock_step(Action::acquire, use, pc);
      const Step release = lock_step(Action::release, use, pc);
      interruptions_.push_back({begin, use.is_shallow ? std::vector{release} : std::vector{acquire, release}});
      if (use.is_shallow) interruptions_.push_back({begin + length, {acquire}});
    }
    stretches_.push_back({0, 1, event("INSTR_CALL")});
    stretches_.push_back({0, cycles, event("INSTR_VECTOR")});
    stretches_.push_back({0, std::min(loads, cycles), event("INSTR_LOAD")});
    stretches_.push_back({cycles - std::min(stores, cycles), cycles, event("INSTR_STORE")});
    stretches_.push_back({cycles - 1, cycles, event("INSTR_EVENT_1")});
    if (kernel_.bank_conflicts == 0) return;
    const Step conflict{.pc = function_pc,
                        .stall = Stall::memory,
                        .stall_bit = static_cast<std::uint8_t>(own_memory_side(geometry_, kernel_.tile)),
                        .cycles = Cycles{kernel_.bank_conflicts}};
    interruptions_.push_back({(cycles + 1) / 2, {conflict}});
  }

  void add_work() {
    std::set<std::uint64_t> marks;
    for (const Stretch& stretch : stretches_) marks.insert({stretch.begin, stretch.end});
    for (const Interruption& interruption : interruptions_) marks.insert(interruption.at);
    marks.erase(0);
    std::uint64_t begin = 0;
    for (const std::uint64_t end : marks) {
      Step step{.pc = begin == 0 ? call_pc : function_pc, .cycles = Cycles{end - begin}};
      for (const Stretch& stretch : stretches_) {
        if (stretch.begin <= begin && begin < stretch.end) step.events.push_back(stretch.event);
      }
      steps_.push_back(std::move(step));
      for (const Interruption& interruption : interruptions_) {
        if (interruption.at == end) steps_.insert(steps_.end(), interruption.steps.begin(), interruption.steps.end());
      }
      begin = end;
    }
  }

  const Geometry& geometry_;
  const Kernel& kernel_;
  std::vector<Handover> handovers_;
  std::vector<Stretch> stretches_;
  std::vector<Interruption> interruptions_;
  std::vector<Step> steps_;
};

/// Large enough for all the kernel's stamps, if the tile has the room.
Offset lay_stamp_buffer(Layout& layout, const Kernel& kernel) {
  const std::uint64_t records = 2 * kernel.timestamps.size() * layout.workload().iterations;
  const Layout::Span span =
      layout.take_spare_memory(kernel.tile, stamps::header_bytes + stamps::record_bytes * records);
  if (stamps::capacity_of(span.bytes) == 0) {
    kernel.place["timestamps"].fail(
        fmt::format("the buffers of tile {} leave no memory for them", to_string(kernel.tile)));
  }
  const stamps::Header header =
      stamps::empty_header(span.bytes, stamps::position_of(kernel.tile.column.value, kernel.tile.row.value));
  Offset offset{span.address};
  for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, stamps::header_bytes / 4>>(header)) {
    layout.registers().write(kernel.tile, offset, word);
    offset.value += 4;
  }
  return Offset{span.address};
}

}  // namespace

void lay_kernel(Layout& layout, const Kernel& kernel, std::vector<Handover> handovers) {
  Program program{.tile = kernel.tile, .steps = ProgramWriter(layout.geometry(), kernel, std::move(handovers)).write()};
  if (!kernel.timestamps.empty()) program.stamp_buffer = lay_stamp_buffer(layout, kernel);
  layout.binary().image.programs.push_back(std::move(program));
  layout.registers().write(kernel.tile, core_registers_of(layout.geometry().generation).control,
                           CoreRegisters::enabled.mask());
}

}  // namespace aieutil::sim
