#include "base/text.hpp"
#include "commands/commands.hpp"
#include "line/values.hpp"
#include "sim/store/stored_simulator.hpp"
#include "sim/workload/bundled.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::cmd {
namespace {

void say(Invocation& invocation, std::string_view sentence) { TerminalPage(invocation.environment.out, {}).heading(sentence); }

/// Makes one change to the stored simulator, and returns what `change` has to say of it.
template <typename Change>
std::string change_simulator(Change change) {
  sim::StoredSimulator stored{StateFolder(StateScope::user)};
  stored.lock();
  std::string outcome = change(stored.simulator());
  if (!stored.commit()) throw Error("another command changed the simulator meanwhile; run this one again");
  return outcome;
}

std::string_view describe_state(sim::RunState state) {
  switch (state) {
    case sim::RunState::running: return "The workload is still running.";
    case sim::RunState::finished: return "The workload has finished.";
    case sim::RunState::deadlocked: return "The workload is deadlocked: see 'examine -r bottleneck'.";
  }
  return "";
}

}  // namespace

void run_sim_load(Invocation& invocation) {
  const auto simulator = sim::Simulator::load(sim::open_workload(invocation.arguments.operands.front()));
  sim::StoredSimulator::replace(StateFolder(StateScope::user), *simulator);
  const sim::WorkloadSummary& summary = simulator->summary();
  say(invocation, fmt::format("Loaded graph '{}' on a simulated {}: {}, {}, {}, {}.", summary.graph, summary.board,
                              count_of(summary.kernels, "kernel"), count_of(summary.buffers, "buffer"),
                              count_of(summary.ports, "port"), count_of(summary.iterations, "iteration")));
}

void run_sim_run(Invocation& invocation) {
  const std::optional<std::string> count = invocation.arguments.value("cycles");
  const Cycles cycles = count ? cycles_from(*count) : sim::Simulator::unlimited;
  say(invocation, change_simulator([&](sim::Simulator& simulator) {
        const sim::RunResult result = count ? simulator.run_exactly(cycles) : simulator.run();
        if (result.next_fault && result.state != sim::RunState::running) {
          invocation.tell(
              Severity::warning,
              fmt::format("{} not raised: the first is due at cycle {} and this is cycle {}; go on with --cycles",
                          count_of(result.pending_faults, "fault"), format_count(result.next_fault->value),
                          format_count(simulator.elapsed().value)));
        }
        return fmt::format("Ran {} ({}). {}", count_of(result.cycles.value, "cycle"),
                           format_time(to_time(result.cycles, simulator.clock()->rate)), describe_state(result.state));
      }));
}

void run_sim_inject(Invocation& invocation) {
  const Tile tile = tile_from(invocation.arguments.operands.at(0));
  say(invocation, change_simulator([&](sim::Simulator& simulator) {
        const ErrorRecord error = simulator.inject(tile, invocation.arguments.operands.at(1));
        const EventTable& events = events_of(simulator.info().geometry->generation, *error.module);
        return fmt::format("Raised {} in {} at cycle {}.", events.name_of(*error.event),
                           to_string(Unit{tile, *error.module}), format_count(simulator.elapsed().value));
      }));
}

void run_sim_reset(Invocation& invocation) {
  const bool existed = sim::StoredSimulator::remove(StateFolder(StateScope::user));
  say(invocation, existed ? "Removed the simulator." : "No simulator was loaded.");
}

}  // namespace aieutil::cmd
