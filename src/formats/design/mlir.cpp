// mlir-aie's text at each stage of lowering. Every form is turned into register writes.
#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/design/mlir_cores.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

template <typename Value>
struct Spelling {
  std::string_view name;
  Value value;
};

/// By the start of the device's name: its board. VE2302 is on none.
constexpr auto mlir_devices =
    std::to_array<Spelling<std::string_view>>({{"npu2", "npu2"}, {"npu", "npu1"}, {"ipu", "npu1"}});
constexpr auto mlir_modules = std::to_array<Spelling<Module>>({{"core", Module::core},
                                                               {"mem", Module::memory},
                                                               {"shimtile", Module::interface},
                                                               {"memtile", Module::memory_tile}});
constexpr auto mlir_modes = std::to_array<Spelling<TraceMode>>(
    {{"Event-Time", TraceMode::event_time}, {"Event-PC", TraceMode::event_pc}, {"Execution", TraceMode::execution}});

class MlirReader {
 public:
  MlirReader(const Source& source, const Site& site) : source_(source), site_(site) {}

  void take(const MlirOperation& operation) {
    const std::string_view name = operation.name;
    if (block_ && operation.depth <= block_->opening.depth) finish_block();

    if (name == "aie.device") return take_device(operation);
    if (name == "aie.tile" || name == "aie.logical_tile") return take_tile(operation);
    if (!values_.tiles.empty()) {
      device().cores.take(operation, values_);
      take_declaration(operation, values_, device().layout);
    }
    if (name.ends_with(".runtime_sequence")) return take_slices(operation);
    if (name.ends_with(".load_pdi") || name == "aiex.configure") return take_load(operation);
    if (name == "arith.constant" || name.starts_with("memref.g")) return take_constant(operation);
    if (name == "aie.trace" || name == "aie.trace.config") block_ = {.opening = operation};
    if (name.starts_with("aie.trace.") && block_) return block_->body.push_back(operation);
    if (name.starts_with("aiex.") && (name.ends_with("write32") || name.ends_with(".blockwrite")))
      take_write(operation);
  }

  [[nodiscard]] Design finish() {
    if (block_) finish_block();
    Design design = empty_design(source_, array(), width_, site_);
    design.array_is_guessed = array_is_guessed_;
    design.trace_source = design.source;
    for (TraceSlice& slice : slices_) {
      if (!devices_.contains(slice.design))
        throw Error("{}: its trace_slices name a device {} that it lacks", source_.name(), quote(slice.design));
      slice.cores = devices_.at(slice.design).cores.cores(design.geometry);
      slice.trace_units = traced_units(devices_.at(slice.design).registers, design.geometry);
    }
    design.slices = numbered(slices_);
    for (const std::string& name : device_order_) {
      design.layouts.push_back(std::move(devices_.at(name).layout));
      design.layouts.back().device = name;
    }
    if (const Device* device = slices_.empty() ? main_device() : nullptr) {
      design.cores = device->cores.cores(design.geometry);
      design.channel_names = device->cores.channel_names();
      design.trace_units = traced_units(device->registers, design.geometry);
    }
    return design;
  }

 private:
  /// An aie.trace or aie.trace.config. Its module may be named after its events.
  struct Block {
    MlirOperation opening;
    std::vector<MlirOperation> body;
  };

  struct Device {
    RegisterImage registers;
    DeclaredLayout layout;
    CoreReader cores;
  };

  /// A design that runs several times has a slice for each.
  static std::vector<TraceSlice> numbered(std::vector<TraceSlice> slices) {
    std::map<std::string, unsigned> seen;
    for (TraceSlice& slice : slices) {
      if (const unsigned turn = ++seen[slice.design]; turn > 1) slice.design += fmt::format(" #{}", turn);
    }
    return slices;
  }

  /// The one that is traced, or else the only one that has cores. Null if there is no such device.
  [[nodiscard]] const Device* main_device() const {
    std::vector<std::string> traced;
    std::vector<const Device*> with_cores;
    const Device* with_trace = nullptr;
    for (const auto& [name, device] : devices_) {
      if (device.cores.has_cores()) with_cores.push_back(&device);
      if (traced_units(device.registers, *geometry_).empty()) continue;
      with_trace = &device;
      traced.push_back(quote(name));
    }
    if (traced.empty() && devices_.size() == 1) return &devices_.begin()->second;
    if (traced.empty() && with_cores.size() == 1) return with_cores.front();
    if (traced.size() < 2) return with_trace;
    throw Error(
        "{} traces the devices {} but has no trace_slices to say which part of the buffer each writes; give the "
        "lowered file, input_with_addresses.mlir",
        source_.name(), join(traced, " and "));
  }

  /// Each slice is a group of attributes in brackets or braces.
  void take_slices(const MlirOperation& sequence) {
    const auto key =
        std::ranges::find_if(sequence.tokens, [](const std::string& token) { return token.ends_with("trace_slices"); });
    std::vector<TraceSlice> slices;
    MlirOperation group{.name = sequence.name, .line = sequence.line};
    for (auto token = key; token != sequence.tokens.end() && *token != "]"; ++token) {
      group.tokens.push_back(*token);
      if (*token != ">" && *token != "}") continue;
      const auto field = [&](std::string_view name) { return group.attribute(name).value_or(""); };
      slices.push_back({.design = std::string(field("device")),
                        .offset = number(group, field("offset")),
                        .bytes = number(group, field("size"))});
      group.tokens.clear();
    }
    // The outermost sequence lists the slices of all that it runs.
    if (slices.size() > slices_.size()) slices_ = std::move(slices);
  }

  /// The writes that follow set up the device that is loaded.
  void take_load(const MlirOperation& operation) {
    const std::vector<std::string_view> symbols = operation.marked('@');
    if (!symbols.empty()) device_name_ = symbols.front().substr(1);
  }

  [[noreturn]] void fail(const MlirOperation& operation, std::string_view problem) const {
    throw Error("{}:{}: {}: {}", source_.name(), operation.line, printable(operation.name), problem);
  }

  [[nodiscard]] std::uint32_t number(const MlirOperation& operation, std::string_view token) const {
    if (const std::optional<std::uint32_t> constant = values_.constant(token)) return *constant;
    const std::optional<std::uint64_t> value = mlir_integer(token);
    if (!value) fail(operation, fmt::format("expected a number or a constant, found {}", quote(token)));
    return static_cast<std::uint32_t>(*value);
  }

  template <typename Table>
  [[nodiscard]] auto spelled(const MlirOperation& operation, const Table& table, std::string_view word) const {
    const auto* row = std::ranges::find_if(table, [&](const auto& r) { return equal_ignoring_case(r.name, word); });
    if (row == table.end()) fail(operation, fmt::format("unknown {}; {}", quote(word), suggest(word, names_of(table))));
    return row->value;
  }

  const Geometry& array() {
    if (!geometry_) {
      array_is_guessed_ = !site_.board;
      geometry_ = site_.board.value_or(find_board("npu1")->geometry);
    }
    return *geometry_;
  }

  Device& device() {
    std::ignore = array();
    const auto [entry, is_new] = devices_.try_emplace(device_name_);
    if (is_new) device_order_.push_back(device_name_);
    return entry->second;
  }

  void write(Tile tile, Offset offset, std::uint32_t value, std::uint32_t mask = UINT32_MAX) {
    if (offset.value % 4 != 0 || !bears_on_trace(array().generation, offset)) return;
    device().registers.mask_write(tile, offset, mask, value);
  }

  void write(Tile tile, RegisterField place, std::uint32_t value) {
    write(tile, place.offset, place.field.put(value), place.field.mask());
  }

  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = UINT32_MAX) {
    const auto [column, row, offset] = array().split_address(address);
    if (const auto tile = design_tile(column, row)) write(*tile, offset, value, mask);
  }

  void take_device(const MlirOperation& operation) {
    const std::vector<std::string_view> symbols = operation.marked('@');
    device_name_ = symbols.empty() ? operation.attribute("sym_name").value_or("main") : symbols.front().substr(1);
    if (!geometry_) take_array(operation);
    std::ignore = device();
  }

  void take_array(const MlirOperation& operation) {
    const std::string_view device = operation.token(1);
    const auto* known =
        std::ranges::find_if(mlir_devices, [&](const auto& row) { return device.starts_with(row.name); });
    if (const Board* board = find_board(known != mlir_devices.end() ? known->value : device)) {
      geometry_ = board->geometry;
    } else if (!site_.board) {
      fail(operation, fmt::format("unknown device {}; say which tables to use with --board", quote(device)));
    }
  }

  void take_tile(const MlirOperation& operation) {
    const auto open = static_cast<std::size_t>(std::ranges::find(operation.tokens, "(") - operation.tokens.begin());
    const auto column = mlir_integer(operation.attribute("col").value_or(operation.token(open + 1)));
    const auto row = mlir_integer(operation.attribute("row").value_or(operation.token(open + 3)));
    const std::optional<Tile> tile = column && row ? design_tile(*column, *row) : std::nullopt;
    values_.tiles[operation.result] = tile;
    if (tile) width_ = std::max(width_, tile->column.value + 1U);
  }

  /// Scalars, and the short tables that block writes use.
  void take_constant(const MlirOperation& operation) {
    const std::vector<std::string_view> symbols = operation.marked('@');
    if (operation.name == "memref.get_global" && !symbols.empty()) {
      aliases_[operation.result] = symbols.front();
      return;
    }
    const bool table = operation.name == "memref.global" && !symbols.empty();
    std::vector<std::uint32_t>& values = values_.constants[table ? std::string(symbols.front()) : operation.result];
    values.clear();
    const auto end = operation.tokens.end();
    for (auto at = table ? std::ranges::find(operation.tokens, "dense") : operation.tokens.begin();
         at != end && *at != (table ? ">" : ":"); ++at) {
      if (const auto value = mlir_integer(*at)) values.push_back(static_cast<std::uint32_t>(*value));
    }
  }

  /// Operands hold the address, value and mask in that order, unless attributes do.
  void take_write(const MlirOperation& operation) {
    if (operation.attribute("buffer")) return;
    const std::vector<std::string_view> operands = operation.marked('%');
    const bool block = operation.name.ends_with(".blockwrite");
    std::size_t next_operand = 0;
    const auto field = [&](std::string_view key) {
      if (const auto attribute = operation.attribute(key)) return *attribute;
      if (next_operand == operands.size()) fail(operation, fmt::format("no {} is given", key));
      return operands[next_operand++];
    };
    const std::string_view address_token = field("address");
    // An address that is computed when the design runs belongs to a descriptor, not to a trace unit.
    if (!is_known(address_token)) return;
    std::uint32_t address = number(operation, address_token);
    if (operation.attribute("column") && operation.attribute("row")) {
      const Geometry& geometry = array();
      const auto tile = design_tile(number(operation, field("column")), number(operation, field("row")));
      if (!tile) fail(operation, "no array has such a tile");
      address = static_cast<std::uint32_t>(geometry.tile_address(PartitionColumn{tile->column.value}, tile->row)) |
                bits(0, geometry.row_shift()).get(address);
    }
    const std::string_view value = field("value");
    if (block) {
      for (const std::uint32_t word : values_.constants[aliases_[std::string(value)]]) {
        write(std::exchange(address, address + 4), word);
      }
    } else if (is_known(value)) {
      const std::string_view mask = operation.name.ends_with("maskwrite32") ? field("mask") : "-1";
      if (is_known(mask)) write(address, number(operation, value), number(operation, mask));
    }
  }

  [[nodiscard]] bool is_known(std::string_view token) const {
    return !token.starts_with('%') || values_.constants.contains(std::string(token));
  }

  [[nodiscard]] Module module_of(const Block& block, Tile tile) {
    for (const MlirOperation& operation : block.body) {
      const auto type = operation.attribute(operation.name == "aie.trace.packet" ? "type" : "packet_type");
      if (type) return spelled(operation, mlir_modules, *type);
    }
    return switch_module_of(array().kind_of(tile));
  }

  void finish_block() {
    const Block block = *std::exchange(block_, std::nullopt);
    const std::optional<Tile> tile = values_.tile_of(block.opening);
    if (!tile) fail(block.opening, "its tile has no column and row; give the placed file, input_with_addresses.mlir");
    const Module module = module_of(block, *tile);
    const Generation generation = array().generation;
    if (events_of(generation, module).all().empty()) fail(block.opening, "this device has no memory tiles");
    const ModuleRegisters& layout = registers_of(generation, module);
    unsigned slot = 0;
    for (const MlirOperation& operation : block.body) {
      if (operation.name == "aie.trace.event") {
        if (slot == trace_slots) fail(operation, "a trace unit has only 8 slots");
        const auto close = std::ranges::find(operation.tokens, ">");
        const std::string_view name = close == operation.tokens.begin() ? "" : std::string_view(*std::prev(close));
        write(*tile, layout.trace_slot(slot++), event_number(operation, module, name));
      } else if (operation.name == "aie.trace.mode") {
        write(*tile, layout.trace_mode(), static_cast<unsigned>(spelled(operation, mlir_modes, operation.token(0))));
      } else if (operation.name == "aie.trace.packet" && operation.attribute("id")) {
        write(*tile, layout.trace_packet_id(), number(operation, *operation.attribute("id")));
      } else if (operation.name == "aie.trace.port") {
        take_port(operation, *tile, module);
      } else if (operation.name == "aie.trace.reg") {
        take_register(operation, *tile, module);
      }
    }
  }

  std::uint32_t event_number(const MlirOperation& operation, Module module, std::string_view name) {
    if (mlir_integer(name)) return number(operation, name);
    const EventTable& events = events_of(array().generation, module);
    if (const EventInfo* event = events.find(name)) return event->id.value;
    // mlir-aie names the reserved numbers too.
    if (name.starts_with("rsvd_")) return number(operation, name.substr(name.find('_') + 1));
    const std::optional<std::string> meant = nearest(name, names_of(events.all()));
    fail(operation, fmt::format("the {} module has no event {}; {}", name_of(module), quote(name),
                                meant ? fmt::format("did you mean '{}'?", *meant) : "see 'aieutil list events'"));
  }

  void take_port(const MlirOperation& operation, Tile tile, Module module) {
    const SwitchRegisters& ports = switch_of(array().generation, tile_kind_of(module));
    const auto selector = mlir_integer(operation.token(1));
    const auto kind = enum_from_name<PortKind>(to_upper(operation.attribute("port").value_or("")));
    const auto channel = mlir_integer(operation.attribute("channel").value_or(""));
    const bool master = operation.attribute("direction") == "S2MM" || operation.attribute("master") == "true";
    if (!selector || *selector >= trace_slots || !kind || !channel) return;
    const auto index = ports.index_of((master ? master_port : slave_port)(*kind, static_cast<unsigned>(*channel)));
    if (!index) return;
    write(tile, ports.selected_index(static_cast<unsigned>(*selector)), *index);
    write(tile, ports.selected_is_master(static_cast<unsigned>(*selector)), master ? 1 : 0);
  }

  /// Either one field of a register, by name, or the bits under a mask.
  void take_register(const MlirOperation& operation, Tile tile, Module module) {
    const Generation generation = array().generation;
    const ModuleRegisters& layout = registers_of(generation, module);
    const SwitchRegisters& ports = switch_of(generation, tile_kind_of(module));
    const std::string_view value = operation.attribute("value").value_or("");
    if (const auto field = operation.attribute("field")) {
      for (unsigned slot = 0; slot < trace_slots; ++slot) {
        if (*field != fmt::format("Trace_Event{}", slot)) continue;
        write(tile, layout.trace_slot(slot), event_number(operation, module, value));
      }
      if (*field == "Mode") write(tile, layout.trace_mode(), number(operation, value));
      if (*field == "ID") write(tile, layout.trace_packet_id(), number(operation, value));
      return;
    }
    const auto known =
        std::to_array<Spelling<Offset>>({{"Trace_Control0", layout.trace_start().offset},
                                         {"Trace_Control1", layout.trace_packet_id().offset},
                                         {"Trace_Event0", layout.trace_slot(0).offset},
                                         {"Trace_Event1", layout.trace_slot(4).offset},
                                         {"Timer_Control", layout.timer_reset_event().offset},
                                         {"Stream_Switch_Event_Port_Selection_0", ports.selected_index(0).offset},
                                         {"Stream_Switch_Event_Port_Selection_1", ports.selected_index(4).offset}});
    for (const Spelling<Offset>& row : known) {
      if (operation.attribute("register") != row.name) continue;
      write(tile, row.value, number(operation, value), number(operation, operation.attribute("mask").value_or("-1")));
    }
  }

  const Source& source_;
  const Site& site_;
  std::optional<Geometry> geometry_;
  std::map<std::string, Device> devices_;
  std::vector<std::string> device_order_;
  std::string device_name_ = "main";
  std::vector<TraceSlice> slices_;
  unsigned width_ = 1;
  bool array_is_guessed_ = false;
  MlirValues values_;
  /// From a memref.get_global's result to its symbol.
  std::unordered_map<std::string, std::string> aliases_;
  std::optional<Block> block_;
};

}  // namespace

Design read_mlir(const SharedSource& source, const Site& site) {
  const SharedSource text = as_utf8(source);
  MlirReader reader(*text, site);
  for_each_mlir_operation(text, [&](const MlirOperation& operation) { reader.take(operation); });
  Design design = reader.finish();
  design.mlir = text;
  return design;
}

}  // namespace aieutil::design
