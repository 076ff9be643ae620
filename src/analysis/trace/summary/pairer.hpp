#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "analysis/trace/trace_report.hpp"
#include "arch/event_meaning.hpp"

namespace aieutil::trace {

/// Spans of one length, each beginning where the one before ends.
struct PairedSpans {
  Cycles begin;
  Cycles length;
  std::uint64_t count = 1;

  /// Those that lie wholly within the range.
  [[nodiscard]] PairedSpans within(const CycleRange& range) const;
  [[nodiscard, gnu::always_inline]] std::uint64_t count_within(const CycleRange& range) const {
    if (begin >= range.begin && begin.value + count * length.value < range.end.value) return count;
    return count == 1 ? 0 : PairedSpans{begin, length, count}.within(range).count;
  }
};

/// The first slot that has such an event, or that the user gave the short name, as a mask; 0 if there is none.
[[nodiscard]] SlotMask slot_of(const UnitSetup& setup, EventKind event, std::string_view short_name = {});

/// Matches each closing event with the latest opening event that is still open.
class Pairer {
 public:
  /// INSTR_EVENT_0 to INSTR_EVENT_1. They do not nest: a second opening replaces the first.
  [[nodiscard]] static Pairer of_regions(const UnitSetup& setup);
  /// INSTR_CALL to INSTR_RETURN.
  [[nodiscard]] static Pairer of_calls(const UnitSetup& setup);

  /// 0 unless both events are traced.
  [[nodiscard]] SlotMask slots() const { return opens_ | closes_; }
  [[nodiscard]] SlotMask opening_slot() const { return opens_; }
  [[nodiscard]] SlotMask closing_slot() const { return closes_; }

  /// Calls `paired(const PairedSpans&)` for what the burst closes. The work does not grow with its count.
  template <typename Paired>
  [[gnu::always_inline]] void add(const Burst& burst, Paired paired) {
    if ((burst.mask & slots()) == 0 || burst.count == 0) return;
    const bool opens = (burst.mask & opens_) != 0;
    const bool closes = (burst.mask & closes_) != 0;
    if (burst.count == 1) [[likely]] {
      if (closes && open_count_ != 0) {
        const std::uint64_t begin = pop();
        paired({.begin = Cycles{begin}, .length = Cycles{burst.first_high() - begin}});
      }
      if (opens) push(burst.first_high());
      return;
    }
    if (closes) {
      close(opens ? 1 : burst.count, [&](std::uint64_t begin, std::uint64_t index) {
        paired({.begin = Cycles{begin}, .length = Cycles{burst.first_high() + index * burst.period() - begin}});
      });
    }
    if (closes && opens && burst.count > 1) {
      paired({.begin = Cycles{burst.first_high()}, .length = Cycles{burst.period()}, .count = burst.count - 1});
    }
    if (opens) open(closes ? 1 : burst.count, burst.last_high(), burst.period());
  }

  /// The same for Event-PC samples: calls `paired(CallSite, count)`.
  template <typename Paired>
  void add(const PcSamples& samples, Paired paired) {
    if ((samples.mask & slots()) == 0) return;
    const bool opens = (samples.mask & opens_) != 0;
    const bool closes = (samples.mask & closes_) != 0;
    if (closes) {
      close(opens ? 1 : samples.count, [&](std::uint64_t call, std::uint64_t /*index*/) {
        paired(CallSite{.call = ProgramCounter{static_cast<std::uint16_t>(call)}, .exit = samples.pc}, 1);
      });
    }
    if (closes && opens && samples.count > 1)
      paired(CallSite{.call = samples.pc, .exit = samples.pc}, samples.count - 1);
    if (opens) open(closes ? 1 : samples.count, samples.pc.value, 0);
  }

  /// Nothing is paired across a gap or a run's end.
  void break_off() { open_count_ = 0; }

 private:
  static constexpr std::size_t deepest = 64;

  Pairer(SlotMask opens, SlotMask closes, std::size_t depth)
      : opens_(closes != 0 ? opens : 0), closes_(opens != 0 ? closes : 0), depth_(depth) {}

  /// Beyond the depth, it displaces the outermost.
  void push(std::uint64_t opening) {
    open_[++innermost_ % deepest] = opening;
    open_count_ += open_count_ < depth_ ? 1 : 0;
  }
  std::uint64_t pop() {
    --open_count_;
    return open_[innermost_-- % deepest];
  }

  /// `count` openings, `step` apart, that end with `last`.
  void open(std::uint64_t count, std::uint64_t last, std::uint64_t step) {
    for (std::uint64_t left = std::min<std::uint64_t>(count, depth_); left-- > 0;) push(last - left * step);
  }
  template <typename Closed>
  [[gnu::always_inline]] void close(std::uint64_t count, Closed closed) {
    for (std::uint64_t index = 0; index < count && open_count_ != 0; ++index) closed(pop(), index);
  }

  SlotMask opens_;
  SlotMask closes_;
  std::size_t depth_;
  std::size_t open_count_ = 0;
  std::size_t innermost_ = 0;
  /// A ring of cycles or PCs.
  std::array<std::uint64_t, deepest> open_{};
};

}  // namespace aieutil::trace
