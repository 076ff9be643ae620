// The part of `Dataflow` that compares two of its moments and jumps ahead by whole periods.

#include "sim/model/dataflow.hpp"

namespace aieutil::sim {

Dataflow::Moment Dataflow::moment() {
  catch_up();
  Moment moment{.now = array_.now, .locks = locks_.moment(), .agenda = agenda_};
  moment.cores.reserve(compiled_cores_.size());
  for (const CompiledCore& core : compiled_cores_) moment.cores.push_back(core.state());
  for (EndIndex index = 0; index < ends_.size(); ++index) {
    // Only the instruction stream can give the others work, and a period has none of that.
    if (!ends_[index].is_out_of_tasks()) moment.ends.emplace_back(index, ends_[index].state());
  }
  for (const Circuit& circuit : circuits_) moment.held.push_back(circuit.held);
  return moment;
}

bool Dataflow::may_repeat(const Moment& earlier) const {
  return locks_.woken.empty() && agenda_.earliest() != never && array_.now > earlier.now &&
         agenda_.earliest() - array_.now == earlier.agenda.earliest() - earlier.now &&
         agenda_.first() == earlier.agenda.first();
}

void Dataflow::compare(const Moment& earlier, Period& period) {
  for (std::size_t thing = 0; thing < core_count() + circuits_.size() && period.repeats() > 0; ++thing) {
    period.awaits(earlier.agenda.at(thing), agenda_.at(thing));
  }
  for (std::size_t index = 0; index < compiled_cores_.size() && period.repeats() > 0; ++index) {
    compiled_cores_[index].compare(earlier.cores[index], period);
  }
  if (period.repeats() == 0) return;
  catch_up();
  for (const auto& [index, state] : earlier.ends) {
    if (period.repeats() > 0) ends_[index].compare(state, period);
  }
  period.require(period.repeats() > 0 && locks_.moment() == earlier.locks &&
                 std::ranges::equal(circuits_, earlier.held, {}, &Circuit::held));
}

void Dataflow::prove(const Moment& earlier, Period& period, scalar::Effort& effort) {
  for (std::size_t turn = 0; turn < compiled_cores_.size(); ++turn) {
    const std::size_t index = (last_unproven_ + turn) % compiled_cores_.size();
    compiled_cores_[index].prove(earlier.cores[index], period, effort);
    if (period.repeats() >= effort.fewest_repeats) continue;
    last_unproven_ = index;
    return;
  }
}

void Dataflow::skip(const Moment& earlier, const Period& period) {
  for (std::size_t index = 0; index < compiled_cores_.size(); ++index) {
    compiled_cores_[index].skip(earlier.cores[index], period);
  }
  for (const auto& [index, state] : earlier.ends) ends_[index].skip(state, period);
  for (std::size_t thing = 0; thing < core_count() + circuits_.size(); ++thing) {
    CycleNumber due = agenda_.at(thing);
    period.postpone(earlier.agenda.at(thing), due);
    agenda_.set(thing, due);
  }
  for (Circuit& circuit : circuits_) {
    if (circuit.moving_since) *circuit.moving_since += period.repeats() * period.cycles();
  }
}

}  // namespace aieutil::sim
