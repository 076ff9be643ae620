#include "sim/design/play.hpp"

#include <algorithm>

#include "base/lists.hpp"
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
bool is_stuck_even_with_room(Machine& machine) {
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
  TileArray& array = copy->array();
  array.work = machine.array().work;
  array.most_work = machine.array().most_work;
  copy->run(last_cycle, Machine::Until::limit_or_end);
  machine.array().work = array.work;
  return copy->state() == RunState::deadlocked && array.remarks.doubts.empty() && !array.is_out_of_work();
}

class PlayReport {
 public:
  explicit PlayReport(Machine& machine) : machine_(machine), script_(*machine.image().script) {}

  Play make(unsigned runs) && {
    Sequencer& sequencer = *machine_.sequencer();
    const Remarks& remarks = machine_.array().remarks;
    machine_.run(last_cycle, Machine::Until::limit_or_end);
    play_.first_run_ends = surely_ends();
    const std::vector<Race> first_races = remarks.races;
    for (unsigned run = 1; run < runs && machine_.state() == RunState::finished; ++run) {
      sequencer.add_run();
      machine_.run(last_cycle, Machine::Until::limit_or_end);
    }
    machine_.dataflow().catch_up();
    play_.runs_finished = static_cast<unsigned>(sequencer.runs_finished());
    play_.skipped = machine_.skipped();
    if (machine_.state() != RunState::finished) note_stop(sequencer);
    play_.outcome = judge();
    play_.work = machine_.array().work;
    for (Doubt doubt : remarks.doubts) {
      if (doubt.tile) doubt.tile = own(*doubt.tile);
      play_.doubts.push_back(std::move(doubt));
    }
    for (Race race : remarks.races) {
      const bool is_later = !contains(first_races, race);
      race.tile = own(race.tile);
      if (is_later) play_.later_races.push_back(race);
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

  [[nodiscard]] bool surely_ends() const {
    return machine_.state() == RunState::finished &&
           std::ranges::all_of(machine_.array().remarks.doubts, only_holds_back);
  }

  Outcome judge() {
    Remarks& remarks = machine_.array().remarks;
    if (machine_.state() == RunState::finished) return surely_ends() ? Outcome::finished : Outcome::unknown;
    if (machine_.state() == RunState::running || machine_.array().is_out_of_work()) {
      remarks.doubt(Doubt::Kind::too_long, std::nullopt, "it is too long to play whole, and too irregular to skip");
    } else if (remarks.doubts.empty()) {
      if (is_stuck_even_with_room(machine_)) return Outcome::stuck;
      remarks.doubt(Doubt::Kind::room_in_stream, std::nullopt,
                    "whether it goes on depends on how many words the switches hold");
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
  machine->array().most_work = options.most_work;
  Play result = PlayReport(*machine).make(options.runs);
  result.simulator = Simulator::of(std::move(machine), {.graph = design.sequences[options.sequence].name});
  return result;
}

}  // namespace aieutil::sim
