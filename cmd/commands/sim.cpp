#include <cstring>
#include <filesystem>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/kernel_times.hpp"
#include "formats/design/design_file.hpp"
#include "formats/user_files.hpp"
#include "line/values.hpp"
#include "render/writers/terminal_page.hpp"
#include "reports/analysis.hpp"
#include "sim/design/loader.hpp"
#include "sim/store/stored_simulator.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::cmd {
namespace {

void say(Invocation& invocation, std::string_view sentence) {
  TerminalPage(invocation.environment.out, {}).heading(sentence);
}

/// Makes one change to the stored simulator, and returns what `change` has to say of it.
template <typename Change>
std::string change_simulator(Change change) {
  sim::StoredSimulator stored{StateFolder(StateScope::user)};
  stored.lock();
  std::string outcome = change(stored.simulator());
  if (!stored.commit()) throw Error("another command changed the simulator meanwhile; run this one again");
  return outcome;
}

std::string describe_state(sim::RunState state) {
  if (state == sim::RunState::deadlocked) return "The workload is deadlocked: see 'examine -r bottleneck'.";
  return state == sim::RunState::finished ? "The workload has finished." : "The workload is still running.";
}

std::string describe_position(sim::RunState state, const sim::StreamPosition& position) {
  const std::string run = position.runs_finished == 0 ? "" : fmt::format(" of run {}", position.runs_finished + 1);
  if (state == sim::RunState::finished) {
    return position.runs_finished == 1 ? "The design has finished."
                                       : fmt::format("The design has finished run {}.", position.runs_finished);
  }
  if (state == sim::RunState::running || !position.instruction) return "The design is still running.";
  const std::string where = fmt::format("instruction {}{}", *position.instruction, run);
  if (position.is_in_doubt) return fmt::format("The simulator cannot follow the design past {}.", where);
  return fmt::format("The design hangs at {}: see 'examine -r bottleneck' and 'check'.", where);
}

/// The most that is kept of one of a design's files.
constexpr std::uint64_t kept_file_limit = std::uint64_t{256} << 20;
constexpr std::size_t most_listed_kernels = 8;

std::string short_list(std::vector<std::string> names) {
  if (names.size() <= most_listed_kernels) return join(names, ", ");
  const std::size_t more = names.size() - most_listed_kernels;
  names.resize(most_listed_kernels);
  return fmt::format("{} and {} more", join(names, ", "), more);
}

std::vector<std::string> notes_on(const KernelTimes& times, const std::vector<sim::Doubt>& doubts) {
  std::vector<std::string> notes;
  if (const std::vector<std::string> untimed = times.untimed(); !untimed.empty()) {
    notes.push_back(
        fmt::format("times mean nothing: the simulator was not told how long {} {}; load the design with "
                    "--kernel-cycles NAME=N or --like TRACE",
                    short_list(untimed), untimed.size() == 1 ? "takes" : "take"));
  }
  notes.emplace_back(
      "the simulator skips kernels and gives memory no delay, so it shows no vector instructions, loads, stores or "
      "memory stalls");
  if (!doubts.empty()) {
    const sim::Doubt& doubt = doubts.front();
    notes.push_back(fmt::format("the simulator cannot follow all of this design, so a wait may be its own: {}{}{}",
                                doubt.tile ? fmt::format("in the design's tile {} ", to_string(*doubt.tile)) : "",
                                doubt.reason, doubts.size() > 1 ? ", and more that 'check' lists" : ""));
  }
  return notes;
}

void take_times_from(const std::string& trace, const capture::Hints& hints, KernelTimes& times) {
  Capture capture = capture::read_inputs(std::vector{trace}, {Part::trace});
  if (!capture.trace) throw Error("--like takes a trace, and {} holds none", trace);
  capture::apply_hints(hints, capture);
  if (times.take_from(examine::Analysis(capture, {}).trace())) return;
  throw Error(
      "{} times none of this design's kernels: it needs their regions, from event0() to event1(). See what "
      "'aieutil examine -r trace' makes of it, or give --kernel-cycles",
      trace);
}

void load_compiled_design(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  capture::Hints hints{.designs = design_files(arguments.operands)};
  if (const Board* board = board_from(arguments)) hints.board = board->geometry;
  const Design design = read_design(hints.designs, std::nullopt, hints.board);
  if (!design.compiled) {
    throw Error(
        "{} holds nothing that the simulator can run; give the build folder, or the xclbin and its instructions",
        design.source);
  }
  const sim::Play trial = sim::play(*design.compiled, {.runs = 1});
  KernelTimes times(design, trial.cores);
  for (const std::string& setting : arguments.all("kernel-cycles")) times.set(setting);
  if (const std::optional<std::string> trace = arguments.value("like")) take_times_from(*trace, hints, times);

  std::vector<sim::KeptFile> files = transformed(hints.designs, [](const SharedSource& file) {
    return sim::KeptFile{file->name(), file->read_all(kept_file_limit, "a design")};
  });
  const std::vector<std::string> notes = notes_on(times, trial.doubts);
  const auto simulator = sim::load_design(*design.compiled, times.times(), notes, std::move(files));
  sim::StoredSimulator::replace(StateFolder(StateScope::user), *simulator);

  const std::vector<compiled::InstructionSequence>& sequences = design.compiled->sequences;
  const std::vector<compiled::Instruction>& instructions = sequences.front().instructions;
  say(invocation, fmt::format("Loaded {} on a simulated {}, from column {}: {}, {}.", join(arguments.operands, ", "),
                              simulator->summary().board, design.compiled->partition.first.value,
                              count_of(trial.cores.size(), "core"),
                              count_of(instructions.empty() ? 0 : instructions.back().index + 1, "instruction")));
  if (!times.timed().empty()) say(invocation, fmt::format("Cycles of a call: {}.", short_list(times.timed())));
  if (sequences.size() > 1) {
    invocation.tell(Severity::note, fmt::format("of its {} sequences, 'sim run' plays {}", sequences.size(),
                                                quote(sequences.front().name)));
  }
  if (!times.untimed().empty()) invocation.tell(Severity::warning, notes.front());
  if (!trial.doubts.empty()) invocation.tell(Severity::warning, notes.back());
}

/// Null if the operands name a compiled design.
SharedSource workload_named_by(const std::vector<std::string>& operands) {
  std::error_code ignored;
  const std::string& first = operands.front();
  if (operands.size() > 1 || (sim::find_bundled(first) == nullptr && std::filesystem::is_directory(first, ignored))) {
    return nullptr;
  }
  const SharedSource source = sim::open_workload(first);
  return looks_like_design(*source) ? nullptr : source;
}

void save_design_trace(const sim::Simulator& simulator, const std::string& path) {
  const std::vector<SharedSource> buffers = simulator.design_trace();
  if (buffers.empty()) throw Error("--save-trace has nothing to write: the design has sent no trace of its own");
  AtomicFile file(path);
  for (const SharedSource& buffer : buffers) {
    const std::string bytes = buffer->head(buffer->size());
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint32_t)) {
      std::uint32_t word = 0;
      std::memcpy(&word, bytes.data() + at, sizeof word);
      file.write(fmt::format("{:08x}\n", word));
    }
  }
  file.commit();
}

}  // namespace

void run_sim_load(Invocation& invocation) {
  const SharedSource workload = workload_named_by(invocation.arguments.operands);
  if (!workload) return load_compiled_design(invocation);
  for (const std::string_view flag : {"kernel-cycles", "like", "board"}) {
    if (invocation.arguments.has(flag)) {
      throw UsageError("--{} is for a compiled design; a workload gives its own board and cycles", flag);
    }
  }
  const auto simulator = sim::Simulator::load(workload);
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
        if (!count) simulator.submit_again();
        const sim::RunResult result = count ? simulator.run_exactly(cycles) : simulator.run();
        if (result.next_fault && result.state != sim::RunState::running) {
          invocation.tell(
              Severity::warning,
              fmt::format("{} not raised: the first is due at cycle {} and this is cycle {}; go on with --cycles",
                          count_of(result.pending_faults, "fault"), format_count(result.next_fault->value),
                          format_count(simulator.elapsed().value)));
        }
        if (const auto path = invocation.arguments.value("save-trace")) save_design_trace(simulator, *path);
        const std::optional<sim::StreamPosition> position = simulator.stream_position();
        const LoadedDesign loaded = *simulator.loaded_design();
        for (const std::string& note : loaded.notes) invocation.tell(Severity::note, note);
        return fmt::format("Ran {} ({}). {}", count_of(result.cycles.value, "cycle"),
                           format_time(to_time(result.cycles, simulator.clock()->rate)),
                           position ? describe_position(result.state, *position) : describe_state(result.state));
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
