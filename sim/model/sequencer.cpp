#include "sim/model/sequencer.hpp"

#include <fmt/format.h>

#include "sim/model/machine.hpp"

namespace aieutil::sim {
namespace {

/// Before and after a run the array is let come to rest. A part of it that runs freely never does.
constexpr std::uint32_t longest_pause = 50'000;
/// In a core tile: the events that enable and disable the core.
constexpr Offset core_enable_events{0x32008};
constexpr Field core_enable_event = bits(0, 7);

std::vector<Tile> tiles_awaited_by(const Command& wait) {
  std::vector<Tile> tiles;
  for (unsigned column = 0; column < wait.columns; ++column) {
    for (unsigned row = 0; row < wait.rows; ++row) {
      tiles.push_back(tile_at(wait.tile.column.value + column, wait.tile.row.value + row));
    }
  }
  return tiles;
}

}  // namespace

Sequencer::Sequencer(Machine& machine) : machine_(machine), script_(*machine.image().script) {}

void Sequencer::configure() {
  for (const Command& command : script_.configurations.front()) write(command);
}

void Sequencer::add_run() {
  ++runs_;
  if (state_ == RunState::finished) state_ = RunState::running;
}

bool Sequencer::advance(bool at_rest) {
  if (state_ == RunState::finished || (!at_rest && held_at_ == machine_.array().finished_tasks)) return false;
  held_at_.reset();
  bool has_moved = false;
  while (state_ != RunState::finished && step(at_rest && !has_moved)) has_moved = true;
  if (state_ == RunState::finished) return true;
  if (!is_pausing()) held_at_ = machine_.array().finished_tasks;
  if (has_moved) state_ = RunState::running;
  if (has_moved || !at_rest || state_ == RunState::deadlocked) return has_moved;
  // At rest, only a wait for tokens cannot go on.
  const Command& wait = script_.commands[position_];
  machine_.dataflow().doubt_other_senders(machine_.dataflow().find_channel(*missing_token(wait), wait.channel));
  state_ = RunState::deadlocked;
  return true;
}

bool Sequencer::pause(bool at_rest) {
  if (!at_rest && ++paused_for_ < longest_pause) return false;
  paused_for_ = 0;
  return true;
}

bool Sequencer::step(bool at_rest) {
  if (!has_begun_) return has_begun_ = pause(at_rest);
  if (position_ == script_.commands.size()) {
    if (!pause(at_rest)) return false;
    position_ = 0;
    if (++runs_finished_ >= runs_) state_ = RunState::finished;
    return true;
  }
  const Command& command = script_.commands[position_];
  Remarks& remarks = machine_.array().remarks;
  switch (command.kind) {
    case Command::Kind::write:
      if (would_race(command, at_rest) && !at_rest) return false;
      write(command);
      has_written_ = true;
      break;
    case Command::Kind::wait:
      if (!take_tokens(command)) return false;
      break;
    case Command::Kind::load:
      if (!pause(at_rest)) return false;
      load(command.configuration);
      break;
    case Command::Kind::poll:
      if (!pause(at_rest)) return false;
      remarks.doubt(Doubt::Kind::poll, command.tile, fmt::format("instruction {} polls a register", command.index));
      break;
    case Command::Kind::not_understood:
      remarks.doubt(Doubt::Kind::missing_facts, std::nullopt,
                    fmt::format("the files do not tell what instruction {} does", command.index));
      break;
    case Command::Kind::nothing: break;
  }
  ++position_;
  return true;
}

std::optional<Tile> Sequencer::missing_token(const Command& wait) const {
  for (const Tile tile : tiles_awaited_by(wait)) {
    const StreamEnd* channel = machine_.dataflow().find_channel(tile, wait.channel);
    if (channel == nullptr || !channel->has_token()) return tile;
  }
  return std::nullopt;
}

bool Sequencer::take_tokens(const Command& wait) {
  if (missing_token(wait)) return false;
  for (const Tile tile : tiles_awaited_by(wait)) machine_.dataflow().find_channel(tile, wait.channel)->take_token();
  return true;
}

bool Sequencer::would_race(const Command& write, bool at_rest) {
  if (!machine_.is_dma_register(write.tile, write.offset)) return false;
  bool races = false;
  for (std::size_t word = 0; word < write.words.size(); ++word) {
    const Offset offset = write.offset_of(word);
    const std::uint32_t kept = machine_.array().read(write.tile, offset) & ~write.mask;
    races |= would_race(write.tile, offset, kept | (write.words[word] & write.mask), at_rest);
  }
  return races;
}

bool Sequencer::would_race(Tile tile, Offset offset, std::uint32_t value, bool at_rest) {
  TileArray& array = machine_.array();
  const DmaRegisters& dma = array.dma_at(tile);
  const std::uint32_t descriptor = (offset.value - dma.descriptor_base) / dma.descriptor_stride;
  const bool changes_descriptor = descriptor < dma.descriptors && array.read(tile, offset) != value;
  Race race{.tile = tile, .instruction = static_cast<std::uint32_t>(position_), .is_certain = at_rest};
  bool races = false;
  for (const DmaDirection direction : dma_directions) {
    for (DmaChannel which{direction}; which.number < dma.channels; ++which.number) {
      if (!changes_descriptor && offset != dma.start_queue(which)) continue;
      const StreamEnd* channel = machine_.dataflow().find_channel(tile, which);
      if (channel == nullptr || channel->is_out_of_tasks()) continue;
      const StreamEnd::Outlook outlook = channel->outlook();
      if (changes_descriptor ? (outlook.descriptors >> descriptor & 1) == 0 : channel->has_room_for_task()) continue;
      races = true;
      // A ring of descriptors can be changed in no other way.
      if (changes_descriptor && outlook.is_endless) continue;
      race.kind = changes_descriptor ? Race::Kind::descriptor_rewritten : Race::Kind::queue_overflow;
      race.number = static_cast<std::uint8_t>(changes_descriptor ? descriptor : dma.queue_descriptor.get(value));
      race.channel = which;
      array.remarks.add(race);
    }
  }
  return races;
}

void Sequencer::write(const Command& command) {
  TileArray& array = machine_.array();
  const bool is_core = array.geometry().kind_of(command.tile) == TileKind::core;
  for (std::size_t word = 0; word < command.words.size(); ++word) {
    const Offset offset = command.offset_of(word);
    if (is_core && offset == core_enable_events && core_enable_event.is_set(command.words[word] & command.mask)) {
      array.remarks.doubt(Doubt::Kind::missing_facts, command.tile, "an event enables the core");
    }
    if (!script_.is_observed && !machine_.concerns_dataflow(command.tile, offset)) continue;
    machine_.mask_write(command.tile, offset, command.mask, command.words[word]);
  }
  array.work += 1 + command.words.size() / 8;
  if (command.unknown_words > 0 && machine_.concerns_dataflow(command.tile, command.offset_of(command.words.size()))) {
    array.remarks.doubt(
        Doubt::Kind::missing_facts, command.tile,
        fmt::format("the file ends before the words at {:#x}", command.offset_of(command.words.size()).value));
  }
}

void Sequencer::load(std::uint32_t configuration) {
  // Loading what is there already would only undo what a tool has set up since.
  if (!std::exchange(has_written_, true) && configuration == 0) return;
  machine_.clear_dataflow();
  for (const Command& command : script_.configurations[configuration]) write(command);
}

}  // namespace aieutil::sim
