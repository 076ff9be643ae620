#include "sim/trace_unit/frame_encoder.hpp"

#include <algorithm>
#include <bit>

namespace aieutil::sim {
namespace {

/// A frame of a prefix, then its slot or slots, then a count.
struct FrameForm {
  std::uint32_t prefix = 0;
  unsigned prefix_bits = 0;
  unsigned slot_bits = 0;
  unsigned count_bits = 0;

  [[nodiscard]] constexpr std::uint32_t most() const { return (1U << count_bits) - 1; }
};

// Shortest first.
constexpr std::array single_forms{FrameForm{0b0, 1, 3, 4}, FrameForm{0b100, 3, 3, 10}, FrameForm{0b101, 3, 3, 18}};
constexpr std::array multiple_forms{FrameForm{0b1100, 4, 8, 4}, FrameForm{0b110100, 6, 8, 10},
                                    FrameForm{0b110101, 6, 8, 18}};
constexpr std::array repeat_forms{FrameForm{0b1110, 4, 0, 4}, FrameForm{0b110110, 6, 0, 10}};
constexpr FrameForm stop_form{0b110111, 6, 0, 26};
constexpr FrameForm sync_form{0xFF, 8};
constexpr FrameForm event_pc_form{0b110001, 6, 8, 18};
constexpr FrameForm new_pc_form{0b10, 2, 0, 14};
constexpr FrameForm taken_form{0b0001, 4};

constexpr std::uint32_t start_prefix = 0xF0;
constexpr std::uint32_t start_overrun = 0x04;
constexpr std::uint32_t byte_fillers = 0xFEFEFEFE;
constexpr std::uint32_t nibble_fillers = 0x22222222;
constexpr std::uint64_t sync_cycles = 1 << 18;
constexpr std::uint64_t most_repeats = repeat_forms.back().most();
constexpr Field pc_bits = bits(0, 14);

void put_frame(PacketWriter& writer, const FrameForm& form, std::uint32_t slots, std::uint32_t count) {
  writer.put((form.prefix << form.slot_bits | slots) << form.count_bits | count,
             form.prefix_bits + form.slot_bits + form.count_bits);
}

void put_shortest(PacketWriter& writer, std::span<const FrameForm> forms, std::uint32_t slots, std::uint32_t count) {
  const auto fits = [count](const FrameForm& form) { return count <= form.most(); };
  put_frame(writer, *std::ranges::find_if(forms, fits), slots, count);
}

}  // namespace

void FrameEncoder::start(TraceMode mode, bool after_overrun, Cycles timer, std::uint32_t pc) {
  mode_ = mode;
  last_slots_ = 0;
  repeats_ = 0;
  idle_ = 0;
  writer.set_filler(mode == TraceMode::execution ? nibble_fillers : byte_fillers);
  const std::uint32_t head = (start_prefix | (after_overrun ? start_overrun : 0) | static_cast<unsigned>(mode)) << 24;
  if (mode == TraceMode::execution) {
    writer.put(head | pc_bits.get(pc), 32);
    return;
  }
  writer.put(head | bits(0, 24).get(static_cast<std::uint32_t>(timer.value >> 32)), 32);
  writer.put(static_cast<std::uint32_t>(timer.value), 32);
}

std::uint32_t FrameEncoder::detail_of(const TraceInput& input) const {
  return mode_ == TraceMode::event_pc ? pc_bits.get(input.pc) : static_cast<std::uint32_t>(idle_);
}

bool FrameEncoder::repeats_last(const TraceInput& input) const {
  return input.slots == last_slots_ && detail_of(input) == last_detail_;
}

void FrameEncoder::add(const TraceInput& input, std::uint64_t cycles) {
  if (mode_ == TraceMode::execution) return add_branches(input);
  if (input.slots == 0) return add_idle(cycles);
  while (cycles > 0) {
    if (repeats_last(input)) {
      // After a gap only the first cycle is like the last frame.
      const std::uint64_t count = idle_ > 0 ? 1 : std::min(cycles, most_repeats - repeats_);
      cycles -= count;
      repeats_ += count;
      if (repeats_ == most_repeats) put_repeats();
    } else {
      put_repeats();
      put_event_frame(input.slots, detail_of(input));
      --cycles;
    }
    idle_ = 0;
  }
}

void FrameEncoder::add_idle(std::uint64_t cycles) {
  idle_ += cycles;
  for (; mode_ == TraceMode::event_time && idle_ >= sync_cycles; idle_ -= sync_cycles) {
    put_repeats();
    put_frame(writer, sync_form, 0, 0);
    last_slots_ = 0;  // What a Repeat after a Sync means is not known, so none is sent.
  }
}

void FrameEncoder::add_branches(const TraceInput& input) {
  if (input.branch_taken) put_frame(writer, taken_form, 0, 0);
  if (input.returned) put_frame(writer, new_pc_form, 0, pc_bits.get(input.pc));
}

void FrameEncoder::put_event_frame(std::uint8_t slots, std::uint32_t detail) {
  last_slots_ = slots;
  last_detail_ = detail;
  if (mode_ == TraceMode::event_pc) {
    put_frame(writer, event_pc_form, slots, detail);
  } else if (std::has_single_bit(slots)) {
    put_shortest(writer, single_forms, static_cast<std::uint32_t>(std::countr_zero(slots)), detail);
  } else {
    put_shortest(writer, multiple_forms, slots, detail);
  }
}

void FrameEncoder::put_repeats() {
  if (repeats_ > 0) put_shortest(writer, repeat_forms, 0, static_cast<std::uint32_t>(repeats_));
  repeats_ = 0;
}

std::optional<std::uint64_t> FrameEncoder::next_output(const TraceInput& input) const {
  if (mode_ == TraceMode::execution) return input.branch_taken || input.returned ? std::optional(1) : std::nullopt;
  if (input.slots != 0) return idle_ == 0 && repeats_last(input) ? most_repeats - repeats_ : 1;
  if (mode_ == TraceMode::event_time) return sync_cycles - idle_;
  return std::nullopt;
}

void FrameEncoder::stop() {
  put_repeats();
  if (mode_ != TraceMode::execution) {
    put_frame(writer, stop_form, 0, static_cast<std::uint32_t>(std::min<std::uint64_t>(idle_, stop_form.most())));
  }
  writer.close_packet();
}

void FrameEncoder::break_off() {
  put_repeats();
  writer.close_packet();
}

bool FrameEncoder::is_sound() const {
  return writer.is_sound() && repeats_ < most_repeats && (mode_ != TraceMode::event_time || idle_ < sync_cycles);
}

}  // namespace aieutil::sim
