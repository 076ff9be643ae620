#include "analysis/check/survey.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "array/dma_setup.hpp"
#include "base/lists.hpp"

namespace aieutil::check {
namespace {

class Surveyor {
 public:
  Surveyor(const Geometry& geometry, const compiled::Configuration* configuration) : geometry_(geometry) {
    stretch.has_gaps = configuration == nullptr;
    if (configuration == nullptr) return;
    for (const compiled::RegisterWrite& write : configuration->writes) {
      take(write, std::nullopt);
      stretch.configured_words += write.words.size();
    }
  }

  void follow(const compiled::Operation& operation, Moment at) {
    if (const auto* write = std::get_if<compiled::RegisterWrite>(&operation)) take(*write, at);
    if (const auto* patch = std::get_if<compiled::AddressPatch>(&operation))
      patched_.emplace(patch->tile, patch->offset);
    if (const auto* other = std::get_if<compiled::OtherOperation>(&operation))
      stretch.has_gaps |= other->may_change_registers;
    const auto* wait = std::get_if<compiled::TokenWait>(&operation);
    for (unsigned n = 0; wait != nullptr && n < unsigned{wait->columns} * wait->rows; ++n) {
      const Tile tile = tile_at(wait->tile.column.value + n / wait->rows, wait->tile.row.value + n % wait->rows);
      if (geometry_.contains(tile)) stretch.channels[{tile, wait->channel}].waits.push_back(at);
    }
  }

  Stretch stretch;

 private:
  void take(const compiled::RegisterWrite& write, std::optional<Moment> at) {
    stretch.registers.apply(write);
    const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(write.tile));
    const Offset end = write.offset_of(write.words.size());
    const auto covers = [&](Offset offset) { return offset >= write.offset && offset < end; };
    patched_.erase(patched_.lower_bound({write.tile, write.offset}), patched_.lower_bound({write.tile, end}));
    for (unsigned lock = 0; at && lock < dma.locks; ++lock) {
      const std::pair place{write.tile, dma.lock_value(lock).offset};
      if (covers(place.second) && !contains(stretch.locks_set, place)) stretch.locks_set.push_back(place);
    }
    for (const compiled::QueuedTask& queued : tasks_queued_by(geometry_, write)) {
      stretch.channels[{write.tile, queued.channel}].tasks.push_back(task_of(queued, at));
    }
  }

  [[nodiscard]] Task task_of(const compiled::QueuedTask& queued, std::optional<Moment> at) const {
    const Tile tile = queued.tile;
    const compiled::DescriptorChain chain = compiled::chain_from(stretch.registers, geometry_, tile, queued.descriptor);
    Task task{.at = at, .is_endless = chain.loops, .passes = queued.runs, .has_token = queued.sends_token};
    std::optional<std::uint8_t> next = queued.descriptor;
    for (const std::uint8_t id : chain.ids) {
      const compiled::StoredDescriptor stored = *compiled::stored_descriptor(stretch.registers, geometry_, tile, id);
      if (!stored.address_is_known || !stored.length_is_known || !stored.links_are_known) return task;
      const Offset address = dma_of(geometry_.generation, geometry_.kind_of(tile)).descriptor(id, 1);
      task.chain.push_back({.id = id, .descriptor = stored.value, .is_patched = patched_.contains({tile, address})});
      next = stored.value.valid ? stored.value.next : std::nullopt;
    }
    if (next && !chain.loops) task.chain.push_back({.id = *next, .descriptor = {.valid = false}});
    task.is_whole = true;
    return task;
  }

  Geometry geometry_;
  std::set<std::pair<Tile, Offset>> patched_;
};

}  // namespace

std::uint64_t Task::bytes() const {
  std::uint64_t words = 0;
  for (const QueuedDescriptor& one : chain) words += one.descriptor.words;
  return 4 * words * passes;
}

const std::vector<Task>& Stretch::tasks_of(TileChannel on) const {
  static const std::vector<Task> none;
  const auto found = channels.find(on);
  return found == channels.end() ? none : found->second.tasks;
}

Stretch survey(const compiled::CompiledDesign& design, const compiled::InstructionSequence* sequence,
               std::size_t first) {
  std::span<const compiled::Instruction> all;
  if (sequence != nullptr) all = sequence->instructions;
  const auto load_at = [&](std::size_t place) {
    return std::get_if<compiled::ConfigurationLoad>(&all[place].operation);
  };
  const compiled::ConfigurationLoad* load = first < all.size() ? load_at(first) : nullptr;
  Surveyor surveyor(design.geometry, load == nullptr       ? first_configuration(design, sequence)
                                     : load->configuration ? &design.configurations[*load->configuration]
                                                           : nullptr);
  std::size_t& place = surveyor.stretch.end;
  for (place = load == nullptr ? first : first + 1; place < all.size() && load_at(place) == nullptr; ++place)
    surveyor.follow(all[place].operation, {.place = place, .index = all[place].index});
  return std::move(surveyor.stretch);
}

}  // namespace aieutil::check
