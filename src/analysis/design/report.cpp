#include "analysis/design/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/design/array_state.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::overview {
namespace {

std::optional<std::uint64_t> sum_of(std::optional<std::uint64_t> one, std::optional<std::uint64_t> other) {
  return one && other ? std::optional(*one + *other) : std::nullopt;
}

/// Plays a compiled design's first sequence on its configurations, and describes them.
class Describer {
 public:
  explicit Describer(const Design& design)
      : compiled_(*design.compiled), sequence_(compiled_.sequences.empty() ? nullptr : compiled_.sequences.data()) {
    const compiled::Configuration* first = compiled::first_configuration(compiled_, sequence_);
    first_ = first == nullptr ? count() : static_cast<std::size_t>(first - compiled_.configurations.data());
    for (std::size_t index = 0; index < count(); ++index) {
      const compiled::Configuration& configuration = compiled_.configurations[index];
      const ArrayState& state =
          states_.emplace_back(compiled_.geometry, configuration, Names(design, index, index == first_));
      const DeclaredLayout* layout = state.names().layout();
      setups_.push_back(
          {.name = layout != nullptr && count() > 1 ? layout->device : configuration.name, .is_used = index == first_});
    }
    states_.emplace_back(compiled_.geometry, compiled::Configuration{}, Names(design, std::nullopt, first_ == count()));
  }

  void describe(DesignReport& report) && {
    if (sequence_ != nullptr) report.run = play();
    for (std::size_t index = 0; index < count(); ++index) {
      setups_[index].flows = flows_of(states_[index]);
      add_shared_fifos(states_[index], setups_[index]);
      add_resources(states_[index], setups_[index]);
    }
    if (report.run) add_host_transfers(*report.run);
    if (first_ < count()) std::rotate(setups_.begin(), setups_.begin() + first(), setups_.begin() + first() + 1);
    report.setups = std::move(setups_);
  }

 private:
  [[nodiscard]] std::size_t count() const { return compiled_.configurations.size(); }
  [[nodiscard]] std::ptrdiff_t first() const { return static_cast<std::ptrdiff_t>(first_); }

  Run play() {
    Run run{.name = sequence_->name};
    run.instructions.reserve(sequence_->instructions.size());
    ArrayState* state = &states_[first_];
    for (const compiled::Instruction& instruction : sequence_->instructions) {
      const compiled::Operation& operation = instruction.operation;
      if (const auto* write = std::get_if<compiled::RegisterWrite>(&operation)) state->apply(*write);
      if (const auto* patch = std::get_if<compiled::AddressPatch>(&operation)) state->apply(*patch);
      InstructionText text = describe_instruction(instruction, *state);
      if (const auto* load = std::get_if<compiled::ConfigurationLoad>(&operation)) {
        state = &states_[load->configuration.value_or(count())];
        const std::string number = fmt::format("PDI {}", load->id);
        run.loads.push_back(load->configuration ? setups_[*load->configuration].name : number);
        if (load->configuration) setups_[*load->configuration].is_used = true;
        if (run.loads.back() != number) text.text += fmt::format(" ({})", run.loads.back());
      }
      if (!run.instructions.empty() && run.instructions.back().index == text.index) {
        run.instructions.back().text += "; " + text.text;
      } else {
        run.instructions.push_back(std::move(text));
      }
    }
    return run;
  }

  /// A FIFO that has a route is listed as a flow.
  static void add_shared_fifos(const ArrayState& state, Setup& setup) {
    for (SharedFifo& fifo : state.names().shared_fifos()) {
      const bool is_routed = std::ranges::any_of(setup.flows, [&](const Flow& flow) {
        return flow.source.tile == fifo.producer && flow.destination.tile == fifo.consumer && flow.name == fifo.name;
      });
      if (!is_routed) setup.shared_fifos.push_back(std::move(fifo));
    }
  }

  /// Takes its name from the flows that end at its channel, and is trace if all of those are.
  static void name_transfer(HostTransfer& transfer, const std::vector<Flow>& flows) {
    bool has_data = false;
    for (const Flow& flow : flows) {
      const FlowEnd& end = transfer.channel.direction == DmaDirection::mm2s ? flow.source : flow.destination;
      if (end.kind != EndKind::host || end.tile != transfer.tile || end.channel != transfer.channel.number) continue;
      (flow.source.kind == EndKind::trace ? transfer.is_trace : has_data) = true;
      if (transfer.name.empty()) transfer.name = flow.name;
    }
    transfer.is_trace = transfer.is_trace && !has_data;
  }

  void add_host_transfers(Run& run) const {
    std::map<TileChannel, HostTransfer> transfers;
    for (std::size_t index = 0; index <= count(); ++index) {
      if (index < count() && !setups_[index].is_used) continue;
      for (const auto& [key, work] : states_[index].channels()) {
        if (compiled_.geometry.kind_of(key.tile) != TileKind::interface) continue;
        HostTransfer& transfer =
            transfers.try_emplace(key, HostTransfer{.tile = key.tile, .channel = key.channel, .bytes = 0})
                .first->second;
        transfer.bytes = sum_of(transfer.bytes, work.bytes);
        transfer.tasks += work.tasks;
        std::set<std::uint32_t> arguments = work.arguments;
        arguments.insert(transfer.arguments.begin(), transfer.arguments.end());
        transfer.arguments.assign(arguments.begin(), arguments.end());
        if (index < count()) name_transfer(transfer, setups_[index].flows);
      }
    }
    run.bytes_in = run.bytes_out = 0;
    for (const DmaDirection direction : {DmaDirection::mm2s, DmaDirection::s2mm}) {
      std::optional<std::uint64_t>& total = direction == DmaDirection::mm2s ? run.bytes_in : run.bytes_out;
      for (const auto& [key, transfer] : transfers) {
        if (transfer.channel.direction != direction) continue;
        if (!transfer.is_trace) total = sum_of(total, transfer.bytes);
        run.host_transfers.push_back(transfer);
      }
    }
  }

  const compiled::CompiledDesign& compiled_;
  const compiled::InstructionSequence* sequence_;
  /// One for each configuration, and a last one for a configuration that the files do not hold.
  std::deque<ArrayState> states_;
  std::vector<Setup> setups_;
  std::size_t first_ = 0;
};

std::vector<Core> named_cores(const Design& design) {
  std::set<Tile> tiles;
  for (const CoreDesign& core : design.cores) tiles.insert(core.tile);
  const unsigned first = design.geometry.platform == Platform::versal ? 0U : design.partition.first.value;
  for (const DesignGraph& graph : design.graphs) {
    for (const Tile tile : graph.cores) tiles.insert(tile_at(tile.column.value - first, tile.row.value));
  }
  const Names names(design, std::nullopt, true);
  return transformed(tiles, [&](Tile tile) { return names.core(tile); });
}

void add_notes_on_setup(const Design& design, DesignReport& report) {
  const Setup& setup = report.setups.front();
  const auto unused = static_cast<std::size_t>(std::ranges::count(report.setups, false, &Setup::is_used));
  if (unused != 0 && !(report.run && !report.run->loads.empty())) {
    report.notes.push_back(
        fmt::format("The file holds {} configurations, of which the application chooses one; this is {}",
                    report.setups.size(), setup.name));
  }
  const auto partial =
      static_cast<std::size_t>(std::ranges::count(setup.descriptors, false, &BufferDescriptor::is_whole));
  if (partial != 0) {
    report.notes.push_back(fmt::format("The PDI ends before its last block does, so {} not wholly known",
                                       count_of(partial, "descriptor") + (partial == 1 ? " is" : " are")));
  }
  const auto takes_control = [](const Flow& flow) {
    return flow.source.kind == EndKind::host && flow.destination.kind == EndKind::control;
  };
  if (std::ranges::any_of(setup.flows, takes_control)) {
    report.notes.emplace_back("The host can send control packets, and what those set up is not in these files");
  }
  const bool knows_links =
      std::ranges::any_of(design.cores, [](const CoreDesign& core) { return !core.links.empty(); });
  if (setup.cores.size() > 1 && !knows_links) {
    report.notes.emplace_back("Cores may also pass data in shared memory, which these files do not show");
  }
  if (!setup.has_declared_buffers && !setup.descriptors.empty()) {
    report.notes.emplace_back(
        "Buffers are what the descriptors cover; for a core's other buffers, and for names, give the build folder");
  }
}

void add_notes(const Design& design, DesignReport& report) {
  const bool on_ryzen = design.geometry.platform == Platform::ryzen_ai;
  if (report.setups.empty()) {
    report.notes.emplace_back(
        "Routes, locks and descriptors are not known: give the xclbin or the build folder with --design");
  } else {
    add_notes_on_setup(design, report);
  }
  if (!report.run && on_ryzen) {
    report.notes.emplace_back("What a run moves is not known: give the instruction stream (insts.bin) too");
  }
  if (report.run && report.run->loads.empty() && !report.setups.empty()) {
    report.notes.emplace_back("The instructions fit the design's routes; no file proves that they are of this build");
  }
  if (design.compiled && design.compiled->sequences.size() > 1) {
    std::vector<std::string> others = names_of(design.compiled->sequences);
    others.erase(others.begin());
    report.notes.push_back(fmt::format("The run is {}; the files also hold {}", report.run->name, join(others, ", ")));
  }
}

}  // namespace

DesignReport describe(const Design& design) {
  DesignReport report{.source = design.source, .geometry = design.geometry, .columns = design.partition.width};
  report.array_is_known = !design.array_is_guessed;
  if (report.array_is_known || (design.compiled && design.compiled->generation_is_known)) {
    report.generation = design.geometry.generation;
  }
  if (design.compiled) Describer(design).describe(report);
  if (report.setups.empty()) report.named_cores = named_cores(design);
  add_notes(design, report);
  return report;
}

}  // namespace aieutil::overview
