#include "rig.hpp"

#include <algorithm>

#include "formats/design/design_file.hpp"
#include "measure/configure/configure.hpp"
#include "plan/planner.hpp"

namespace aieutil::testing {
namespace {

std::vector<Offset> module_settings(const Geometry& geometry, Module module) {
  const ModuleRegisters& layout = registers_of(geometry.generation, module);
  std::vector<Offset> offsets{layout.trace_start().offset, layout.trace_packet_id().offset,
                              layout.trace_slot(0).offset, layout.trace_slot(4).offset,
                              layout.timer_reset().offset, layout.counter_reset(0).offset};
  if (layout.edge_detectors != 0) offsets.push_back(layout.edge_event(0).offset);
  for (unsigned index = 0; index < layout.counters; ++index) {
    offsets.insert(offsets.end(), {layout.counter_start(index).offset, layout.counter_threshold(index)});
  }
  for (unsigned index = 0; index < broadcast_channels; ++index) offsets.push_back(layout.broadcast(index));
  for (unsigned index = 0; index < events_of(geometry.generation, module).groups().size(); ++index) {
    offsets.push_back(layout.group_enable(index));
  }
  for (unsigned which = 0; which < layout.broadcast_switches; ++which) {
    for (const Side side : all_sides) {
      offsets.push_back(layout.broadcast_block(static_cast<BroadcastSwitch>(which), side, BlockRegister::value));
    }
  }
  return offsets;
}

std::vector<Offset> tile_settings(const Geometry& geometry, Tile tile) {
  const TileKind kind = geometry.kind_of(tile);
  const SwitchRegisters& ports = switch_of(geometry.generation, kind);
  std::vector<Offset> offsets{ports.selected_index(0).offset, ports.selected_index(4).offset};
  for (unsigned index = 0; index < ports.count(PortRole::master); ++index) {
    offsets.push_back(ports.configuration(PortRole::master, index));
  }
  for (unsigned index = 0; index < ports.count(PortRole::slave); ++index) {
    offsets.insert(offsets.end(), {ports.configuration(PortRole::slave, index), ports.slot(index, 0)});
  }
  if (kind == TileKind::memory) offsets.push_back(dma_event_selection(DmaDirection::s2mm, 0).offset);
  if (kind == TileKind::interface && geometry.has_interface_dma(tile.column)) {
    const DmaRegisters& dma = dma_of(geometry.generation, kind);
    offsets.insert(offsets.end(), {interface_multiplexer(geometry.generation, {}).offset, dma.control({}),
                                   dma.control({.number = 1})});
  }
  for (const Module module : modules_of(kind)) {
    std::ranges::copy(module_settings(geometry, module), std::back_inserter(offsets));
  }
  return offsets;
}

}  // namespace

Chain::Chain(const Board& of, std::uint64_t count) : board(&of), iterations(count) {
  const unsigned column = of.geometry.platform == Platform::versal ? 2 : 1;
  const unsigned row = of.geometry.memory_rows + 2U;
  input = {tile_at(column, 0), Module::interface};
  output = {tile_at(column + 1, 0), Module::interface};
  stage = {tile_at(column, 1), Module::memory_tile};
  first_core = {tile_at(column, row), Module::core};
  first_memory = {first_core.tile, Module::memory};
  second_memory = {tile_at(column + 1, row + 1), Module::memory};
}

WorkloadBuilder Chain::workload(bool compiled_routes) const {
  WorkloadBuilder builder(board->name, iterations);
  builder.set("event_trace", compiled_routes).gmio("in", input.tile.column.value).gmio("out", output.tile.column.value);
  builder.kernel("first", first_core.tile, kernel_cycles).kernel("second", second_memory.tile, kernel_cycles);
  if (board->geometry.memory_rows == 0) {
    builder.edge("in", "first", words);
  } else {
    builder.buffer("stage", stage.tile).edge("in", "stage", words).edge("stage", "first", words);
  }
  return builder.edge("first", "second", words).edge("second", "out", words);
}

Rig::Rig(std::unique_ptr<sim::Simulator> loaded) : device(std::move(loaded)), watched(*device) {
  const LoadedDesign running = *device->loaded_design();
  design = parse_design_metadata(running.metadata, "the device", running.partition, device->info().geometry);
}

bool Rig::configure(const Settings& settings, configure::Options options) {
  return install(plan_of(Purpose::trace, settings, design), options);
}

bool Rig::install(const Plan& plan, configure::Options options) {
  keep_setup();
  Diagnostics diagnostics;
  const bool done = configure::install(plan, design, false, options, watched, store, diagnostics).has_value();
  said = lines_of(diagnostics);
  fetch_setup();
  return done;
}

void Rig::take_off(std::optional<Purpose> part) {
  keep_setup();
  configure::take_off(part, watched, store);
  fetch_setup();
}

void Rig::keep_setup() {
  configure::Ledger ledger = configure::load_ledger(store);
  if (ledger.trace && setup.stopped) ledger.trace->setup = setup;
  configure::save_ledger(ledger, store);
}

void Rig::fetch_setup() {
  const configure::Ledger ledger = configure::load_ledger(store);
  setup = ledger.trace ? ledger.trace->setup : trace_setup::TraceSetup{};
}

const Rig::Runs& Rig::read() {
  recording = trace_setup::stop_and_read(setup, *device);
  return runs = trace::read_runs(recording);
}

const trace_setup::StreamUnit& Rig::unit(Unit wanted) const {
  const auto found = std::ranges::find(setup.units, wanted, [](const auto& unit) { return unit.traced.unit; });
  if (found == setup.units.end()) throw Error("{} is not traced", to_string(wanted));
  return *found;
}

unsigned Rig::slots_of(Unit wanted, std::string_view event) const {
  const std::vector<TraceSlot>& slots = unit(wanted).traced.slots;
  unsigned mask = 0;
  for (unsigned slot = 0; slot < slots.size(); ++slot) {
    if (events_of(design.geometry.generation, slots[slot].source).name_of(slots[slot].id) == event) mask |= 1U << slot;
  }
  if (mask == 0) throw Error("{} has no slot {}", to_string(wanted), event);
  return mask;
}

std::uint64_t Rig::cycles_high(Unit wanted, std::string_view event) const {
  const unsigned slots = slots_of(wanted, event);
  std::uint64_t cycles = 0;
  for (const trace::RecordedRun& run : runs.at(wanted)) {
    for (const trace::SlotRecord& record : run.records) {
      cycles += (record.mask & slots) != 0 ? (record.end - record.begin).value : 0;
    }
    for (const trace::PcSamples& samples : run.samples) cycles += (samples.mask & slots) != 0 ? samples.count : 0;
  }
  return cycles;
}

std::uint64_t Rig::first_high(Unit wanted, std::string_view event) const {
  const unsigned slots = slots_of(wanted, event);
  for (const trace::SlotRecord& record : runs.at(wanted).at(0).records) {
    if ((record.mask & slots) != 0) return record.begin.value;
  }
  throw Error("{} never saw {}", to_string(wanted), event);
}

std::vector<std::uint32_t> Rig::settings_registers() const {
  const DeviceStep step(*device);
  std::vector<std::uint32_t> values;
  for (PartitionColumn column; column.value < std::min<unsigned>(design.partition.width, 8); ++column.value) {
    for (Tile tile{.column = design.partition.place(column)}; design.geometry.contains(tile); ++tile.row.value) {
      if (device->is_gated(tile)) continue;
      for (const Offset offset : tile_settings(design.geometry, tile)) values.push_back(device->read(tile, offset));
    }
  }
  return values;
}

Plan plan_of(Purpose purpose, const Rig::Settings& settings, const Design& design) {
  Diagnostics diagnostics;
  Plan plan = make_plan(read_settings(nullptr, {.overrides = settings, .purpose = purpose}, diagnostics), design, {},
                        diagnostics);
  if (diagnostics.has_errors()) throw Error("no plan: {}", lines_of(diagnostics));
  return plan;
}

std::string lines_of(const Diagnostics& diagnostics) {
  std::string lines;
  for (const Diagnostic& diagnostic : diagnostics.sorted()) lines += to_string(diagnostic) + '\n';
  return lines;
}

Rig::Settings trace_everything(const Geometry& geometry) {
  Rig::Settings settings{"tile_based_aie_tile_metrics=all:all_stalls",
                         "tile_based_interface_tile_metrics=all:input_output_ports"};
  if (geometry.memory_rows > 0) settings.emplace_back("tile_based_memory_tile_metrics=all:input_channels");
  return settings;
}

}  // namespace aieutil::testing
