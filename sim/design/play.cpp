#include "sim/design/play.hpp"

#include <algorithm>

#include "sim/design/loader.hpp"
#include "sim/model/machine.hpp"

namespace aieutil::sim {
namespace {

/// Several times the 16 words that a capture from Phoenix shows between a memory tile and a core.
constexpr std::uint32_t generous_room = 64;

/// These only ever hold a core or a channel back that on a board might go on. So an end that is reached in spite of
/// them is reached on a board too.
bool only_holds_back(const Doubt& doubt) {
  return doubt.kind == Doubt::Kind::core_program || doubt.kind == Doubt::Kind::unseen_code ||
         doubt.kind == Doubt::Kind::bus_write || doubt.kind == Doubt::Kind::headers_in_data;
}

/// Plays a copy on, with streams that hold words.
bool is_stuck_even_with_room(Machine& machine, std::uint64_t most_work) {
  const auto could_use_room = [](const StreamEnd& end) {
    return end.port().port.role == PortRole::slave && end.is_open() && end.words_left() < generous_room;
  };
  if (std::ranges::none_of(machine.dataflow().ends(), could_use_room)) return true;
  StateWriter writer;
  machine.save(writer);
  const std::string bytes = writer.take();
  StateReader reader(bytes);
  const std::unique_ptr<Machine> copy = Machine::restore(reader);
  copy->allow_room(generous_room);
  copy->run(last_cycle, Machine::Until::limit_or_end, most_work - std::min(most_work, machine.array().work));
  return copy->state() == RunState::deadlocked && copy->array().remarks.doubts.empty();
}

class PlayReport {
 public:
  explicit PlayReport(Machine& machine) : machine_(machine), script_(*machine.image().script) {}

  Play make(std::uint64_t most_work) && {
    const Sequencer& sequencer = *machine_.sequencer();
    play_.runs_finished = static_cast<unsigned>(sequencer.runs_finished());
    play_.work = machine_.array().work;
    play_.skipped = machine_.skipped();
    if (machine_.state() != RunState::finished) note_stop(sequencer);
    play_.outcome = judge(most_work);
    for (Doubt doubt : machine_.array().remarks.doubts) {
      if (doubt.tile) doubt.tile = own(*doubt.tile);
      play_.doubts.push_back(std::move(doubt));
    }
    for (Race race : machine_.array().remarks.races) {
      race.tile = own(race.tile);
      play_.races.push_back(race);
    }
    for (const StreamEnd& end : machine_.dataflow().ends()) add_channel(end);
    for (const CompiledCore& core : machine_.dataflow().compiled_cores()) add_core(core);
    return std::move(play_);
  }

 private:
  /// A lock west of the partition, which the design cannot name, is given its first column.
  [[nodiscard]] Tile own(Tile tile) const {
    const unsigned first = script_.partition.first.value;
    return tile_at(std::max<unsigned>(tile.column.value, first) - first, tile.row.value);
  }

  void note_stop(const Sequencer& sequencer) {
    if (sequencer.position() == script_.commands.size()) return;
    play_.stopped_at = sequencer.position();
    const Command& command = script_.commands[sequencer.position()];
    const std::optional<Tile> tile =
        command.kind == Command::Kind::wait ? sequencer.missing_token(command) : std::nullopt;
    if (tile) play_.awaited_tile = own(*tile);
  }

  Outcome judge(std::uint64_t most_work) {
    Remarks& remarks = machine_.array().remarks;
    switch (machine_.state()) {
      case RunState::finished:
        return std::ranges::all_of(remarks.doubts, only_holds_back) ? Outcome::finished : Outcome::unknown;
      case RunState::running:
        remarks.doubt(Doubt::Kind::too_long, std::nullopt, "it does not repeat itself, and is too long to play whole");
        break;
      case RunState::deadlocked:
        if (!remarks.doubts.empty()) break;
        if (is_stuck_even_with_room(machine_, most_work)) return Outcome::stuck;
        remarks.doubt(Doubt::Kind::room_in_stream, std::nullopt,
                      "whether it goes on depends on how many words the switches hold");
        break;
    }
    return Outcome::unknown;
  }

  void add_channel(const StreamEnd& end) {
    const StreamEnd::State& state = end.state();
    if (state.tasks_begun == 0 && state.queue.empty()) return;
    const bool is_idle = state.activity == Activity::idle;
    const bool has_buffer = !is_idle && state.activity != Activity::halted;
    ChannelTotals totals{.tile = own(end.port().tile),
                         .channel = *end.channel(),
                         .bytes = 4 * state.words_moved,
                         .buffers = state.descriptors_finished,
                         .tasks = state.tasks_begun - (is_idle ? 0 : 1),
                         .tokens = state.tokens};
    if (has_buffer) {
      totals.bytes_left_in_buffer = 4 * std::uint64_t{state.words_left};
      totals.bytes_into_buffer = 4 * std::uint64_t{end.descriptor_words()} - totals.bytes_left_in_buffer;
    }
    if (const StreamEnd::Outlook outlook = end.outlook(); !outlook.is_endless) {
      totals.bytes_left = totals.bytes_left_in_buffer + 4 * outlook.words;
      totals.buffers_left = outlook.buffers + (has_buffer ? 1 : 0);
    }
    play_.channels.push_back(totals);
  }

  void add_core(const CompiledCore& core) {
    if (!core.is_in_use()) return;
    const CompiledCore::State& state = core.state();
    CoreTotals totals{.tile = own(core.tile()),
                      .activity = core.activity(),
                      .pc = core.program_counter(),
                      .acquires = state.acquires,
                      .releases = state.releases,
                      .calls = state.calls,
                      .callees = {core.callees().begin(), core.callees().end()}};
    if (totals.activity == CoreActivity::awaiting_lock) {
      totals.awaits = {.tile = own(core.lock()->tile),
                       .step = {.lock = core.lock()->lock, .value = static_cast<std::int8_t>(state.step.value)}};
    }
    play_.cores.push_back(totals);
  }

  Machine& machine_;
  const Script& script_;
  Play play_;
};

}  // namespace

Play play(const compiled::CompiledDesign& design, const PlayOptions& options) {
  Image image = image_of(design, options.sequence);
  image.script->is_observed = false;
  std::unique_ptr<Machine> machine = Machine::load({.image = std::move(image)});
  if (!options.skips_periods) machine->play_every_period();
  for (unsigned run = 1; run < options.runs; ++run) machine->sequencer()->add_run();
  machine->run(last_cycle, Machine::Until::limit_or_end, options.most_work);
  machine->dataflow().catch_up();
  Play result = PlayReport(*machine).make(options.most_work);
  result.simulator = Simulator::of(std::move(machine), {.graph = design.sequences[options.sequence].name});
  return result;
}

}  // namespace aieutil::sim
