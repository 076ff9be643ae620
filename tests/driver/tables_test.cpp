// The driver's tables against those taken from AMD's driver and register reference.
#include <map>

#include "base/text.hpp"
#include "driver/driver.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using SheetRow = std::map<std::string, std::string>;

std::vector<SheetRow> read_sheet(const std::string& path) {
  const std::string text = read_file(path);
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  const std::vector<std::string_view> titles = split(lines.front(), '\t');
  std::vector<SheetRow> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string_view> cells = split(lines[row + 1], '\t');
    for (std::size_t column = 0; column < titles.size(); ++column) rows[row].emplace(titles[column], cells.at(column));
  }
  return rows;
}

unsigned cell_number(const SheetRow& row, const std::string& title) {
  return static_cast<unsigned>(*parse_unsigned(row.at(title)));
}

TEST_CASE("every event has the number, name, group and flags of AMD's tables, and there are no others") {
  const auto path = data_path("../reference/events.tsv");
  if (!path) return;
  std::map<const EventTable*, std::size_t> counts;
  for (const SheetRow& row : read_sheet(*path)) {
    const EventTable& table =
        events_of(*enum_from_name<Generation>(row.at("generation")), *enum_from_name<Module>(row.at("module")));
    ++counts[&table];
    CAPTURE(row.at("logical_name"));
    const EventInfo* event = table.find(row.at("logical_name"));
    REQUIRE(event != nullptr);
    CHECK(event->name == row.at("name"));
    CHECK(event->id.value == cell_number(row, "hw"));
    CHECK(event->logical == cell_number(row, "logical"));
    CHECK(event->needs_dma == (row.at("noc_only") == "1"));
    CHECK(table.is_error(*event) == (row.at("error") == "1"));
    CHECK(event->category.has_value() == (row.at("fatal") == "1"));
    CHECK((event->group == 0) == (row.at("group") == "-"));
    if (event->group == 0) continue;
    CHECK(event->bit == cell_number(row, "group_bit"));
    for (const std::string_view group : split(row.at("group"), ',')) CHECK(table.is_member(*event, table.id_of(group)));
  }
  for (const auto& [table, count] : counts) CHECK(table->all().size() == count);
}

/// Where our tables put the fields that the oracle's calls do not reach, by "REGISTER.FIELD" of instance 0.
std::map<std::string, RegisterField> fields_beyond_the_oracle(Generation generation, Module module) {
  const ModuleRegisters& layout = registers_of(generation, module);
  const WatchpointFields& watch = layout.watchpoint_fields;
  std::map<std::string, RegisterField> fields{
      {"COMBO_EVENT_INPUTS.EVENTD", layout.combo_input(3)},
      {"COMBO_EVENT_CONTROL.COMBO2", layout.combo_operation(2)},
      {"EDGE_DETECTION_EVENT_CONTROL.EDGE_DETECTION_EVENT_1", layout.edge_event(1)},
      {"EDGE_DETECTION_EVENT_CONTROL.EDGE_DETECTION_0_TRIGGER_RISING", layout.edge_rising(0)},
      {"EDGE_DETECTION_EVENT_CONTROL.EDGE_DETECTION_1_TRIGGER_FALLING", layout.edge_falling(1)},
      {"WATCHPOINT{n}.ADDRESS", {layout.watchpoint(0), watch.address}},
      {"WATCHPOINT{n}.DMA_ACCESS", {layout.watchpoint(0), watch.dma}},
      {"WATCHPOINT{n}.READ_ACCESS", {layout.watchpoint(0), watch.read}},
      {"WATCHPOINT{n}.WRITE_ACCESS", {layout.watchpoint(0), watch.write}},
      {"CORE_PC.REGISTER_VALUE", {core_registers_of(generation).program_counter, bits(0, 20)}},
      {"CORE_STATUS.CORE_DONE", {core_registers_of(generation).status, CoreRegisters::done}},
      {"CORE_STATUS.CASCADE_STALL_SCD", {core_registers_of(generation).status, CoreRegisters::cascade_in_stall}},
      {"MUX_CONFIG.SOUTH7", interface_multiplexer(generation, {DmaDirection::mm2s, 1})},
  };
  const DmaRegisters& dma = dma_of(generation, tile_kind_of(module));
  const ChannelStatusFields status =
      dma.status({DmaDirection::mm2s, dma.packed_status ? std::uint8_t{1} : std::uint8_t{0}});
  fields.insert({
      {"DMA_MM2S_STATUS_{n}.CUR_BD", {status.offset, status.current_descriptor}},
      {"DMA_MM2S_STATUS_{n}.TASK_QUEUE_SIZE", {status.offset, status.queue_size}},
      {"DMA_MM2S_STATUS_{n}.STALLED_STREAM_BACKPRESSURE", {status.offset, status.stalled_on_stream}},
      {"DMA_MM2S_STATUS.CUR_BD_1", {status.offset, status.current_descriptor}},
      {"DMA_MM2S_STATUS.START_QUEUE_SIZE_1", {status.offset, status.queue_size}},
      {"DMA_MM2S_{n}_START_QUEUE.START_BD_ID", {dma.start_queue({DmaDirection::mm2s, 0}), dma.queue_descriptor}},
      {"LOCK{n}_VALUE.LOCK_VALUE", dma.lock_value(0)},
      {"LOCKS_EVENT_SELECTION_{n}.LOCK_VALUE", {dma.lock_selection(0), DmaRegisters::selected_lock_value}},
  });
  return fields;
}

TEST_CASE("status, lock, watchpoint, combo and edge fields lie where AMD's register reference has them") {
  const auto path = data_path("../reference/registers.tsv");
  if (!path) return;
  unsigned compared = 0;
  for (const SheetRow& row : read_sheet(*path)) {
    const auto fields = fields_beyond_the_oracle(*enum_from_name<Generation>(row.at("generation")),
                                                 *enum_from_name<Module>(row.at("module")));
    const auto ours = fields.find(row.at("register") + "." + row.at("field"));
    if (ours == fields.end()) continue;
    INFO(row.at("generation"), " ", row.at("module"), " ", ours->first);
    CHECK(ours->second.offset.value == cell_number(row, "offset"));
    CHECK(ours->second.field.mask() == bits(cell_number(row, "lsb"), cell_number(row, "width")).mask());
    ++compared;
  }
  CHECK(compared > 100);
}

TEST_CASE("an event is found by its name in any of its spellings") {
  const EventTable& events = events_of(Generation::aie_ml, Module::memory_tile);
  CHECK(events.id_of("dma_mm2s_sel0_finished_bd") == EventId{27});
  CHECK(events.id_of("XAIE_EVENT_GROUP_LOCK_MEM_TILE") == EventId{45});
  CHECK(events.port(PortState::stalled, 2) == EventId{81 + 4 * 2});
  CHECK(events_of(Generation::aie2p, Module::core).name_of(EventId{70}) == "SPARSITY_OVERFLOW");
  CHECK(events_of(Generation::aie_ml, Module::core).name_of(EventId{54}) == "RESERVED_54");
}

}  // namespace
}  // namespace aieutil::testing
