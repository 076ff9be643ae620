#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "arch/module_registers.hpp"
#include "base/units.hpp"
#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

/// A byte address in program memory.
using ProgramCounter = Strong<struct ProgramCounterTag, std::uint16_t>;

struct RunStart {
  TraceMode mode = TraceMode::event_time;
  /// The Start frame's timer. Nothing if the frame is missing, and in execution mode, which has no time.
  std::optional<Cycles> timer;
};

/// Something is missing between two frames. The cycles are 0 in the modes that have no time.
struct Gap {
  enum class Cause : std::uint8_t { overrun, damage };

  Cause cause = Cause::overrun;
  /// The last cycle that is accounted for.
  Cycles last_seen;
  /// The last that is lost. It equals `last_seen` if the gap's length is not known.
  Cycles last_lost;
};

/// Event-PC: `count` cycles in which these slots were high with the core at `pc`.
struct PcSamples {
  SlotMask mask = 0;
  ProgramCounter pc;
  std::uint64_t count = 0;
};

/// One frame of execution trace.
struct ExecutionStep {
  enum class Kind : std::uint8_t { start, jump, taken, not_taken, loop, long_loop };

  Kind kind = Kind::start;
  /// The PC of a start or a jump; a loop's trip count, modulo 2^28.
  std::uint32_t value = 0;
};

/// Hears what one trace unit recorded, in order. Every run that begins also ends.
class StreamListener {
 public:
  virtual ~StreamListener() = default;
  virtual void run_begins(const RunStart& start) = 0;
  virtual void timed(const TimedFrames& frames) = 0;
  virtual void sampled(std::span<const PcSamples> /*samples*/) {}
  virtual void executed(std::span<const ExecutionStep> /*steps*/) {}
  virtual void gap(const Gap& gap) = 0;
  /// `last` is the run's last cycle; `stopped` is false if its Stop frame is missing.
  virtual void run_ends(Cycles last, bool stopped) = 0;
};

/// Lets two listeners hear one stream.
class BothListeners final : public StreamListener {
 public:
  BothListeners(StreamListener& first, StreamListener& second) : both_{&first, &second} {}

  void run_begins(const RunStart& start) override { tell<&StreamListener::run_begins>(start); }
  void timed(const TimedFrames& frames) override { tell<&StreamListener::timed>(frames); }
  void sampled(std::span<const PcSamples> samples) override { tell<&StreamListener::sampled>(samples); }
  void executed(std::span<const ExecutionStep> steps) override { tell<&StreamListener::executed>(steps); }
  void gap(const Gap& gap) override { tell<&StreamListener::gap>(gap); }
  void run_ends(Cycles last, bool stopped) override { tell<&StreamListener::run_ends>(last, stopped); }

 private:
  template <auto hear>
  void tell(const auto&... news) {
    for (StreamListener* listener : both_) (listener->*hear)(news...);
  }

  std::array<StreamListener*, 2> both_;
};

}  // namespace aieutil::trace
