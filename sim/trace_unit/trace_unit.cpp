#include "sim/trace_unit/trace_unit.hpp"

#include "driver/driver.hpp"

namespace aieutil::sim {

void TraceUnit::start(TraceMode mode, Cycles timer, std::uint32_t pc) {
  if (running_) return;
  running_ = true;
  overrun_ = is_backed_up();
  if (!overrun_) encoder_.start(mode, false, timer, pc);
}

void TraceUnit::stop(Cycles timer, std::uint32_t pc) {
  if (!running_) return;
  running_ = false;
  // A run that ends in an overrun gets one packet more, which tells of the loss. Later runs get none.
  if (encoder_.writer.finished.size() > held_packets) return;
  if (overrun_) encoder_.start(mode(), true, timer, pc);
  encoder_.stop();
}

void TraceUnit::resume(Cycles timer, std::uint32_t pc) {
  if (!overrun_ || has_packet()) return;
  overrun_ = false;
  if (running_) encoder_.start(mode(), true, timer, pc);
}

void TraceUnit::record(const TraceInput& input, std::uint64_t cycles) {
  if (!running_ || overrun_) return;
  encoder_.add(input, cycles);
  overrun_ = is_backed_up();
  if (overrun_) encoder_.break_off();
}

std::optional<std::uint64_t> TraceUnit::next_output(const TraceInput& input) const {
  return running_ && !overrun_ ? encoder_.next_output(input) : std::nullopt;
}

std::uint32_t TraceUnit::state() const {
  if (overrun_ && has_packet()) return static_cast<std::uint32_t>(TraceState::overrun);
  return static_cast<std::uint32_t>(running_ ? TraceState::running : TraceState::idle);
}

TracePayload TraceUnit::take_packet() {
  std::vector<TracePayload>& finished = encoder_.writer.finished;
  const TracePayload payload = finished.front();
  finished.erase(finished.begin());
  return payload;
}

}  // namespace aieutil::sim
