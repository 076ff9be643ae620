// XRT's aie_event_runtime_config.json, its only record of what each slot means.
#include <algorithm>

#include "arch/event_meaning.hpp"
#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

/// XRT's writer deletes empty strings, which leaves `[ , ]` and `"name": ,`. This puts null in their place.
std::string restore_deleted_values(std::string_view text) {
  std::string mended;
  char previous = '\0';
  bool in_string = false;
  bool escaped = false;
  for (const char letter : text) {
    if (in_string) {
      in_string = escaped || letter != '"';
      escaped = !escaped && letter == '\\';
    } else if (static_cast<unsigned char>(letter) > ' ') {
      const bool value_due = previous == ':' || previous == ',';
      if ((letter == ',' && (value_due || previous == '[')) || (letter == ']' && value_due) ||
          (letter == '}' && previous == ':')) {
        mended += "null";
      }
      in_string = letter == '"';
      previous = letter;
    }
    mended += letter;
  }
  return mended;
}

const std::string* text_in(const JsonField& field) { return field.is_text() ? &field.as_string() : nullptr; }

/// Numbers are bare or quoted, by XRT's version. Nothing for -1, which marks what is unused.
std::optional<std::uint64_t> used_number(const JsonField& field, std::uint64_t most) {
  const std::string* text = text_in(field);
  if (text == nullptr) {
    const std::int64_t number = field.as_signed(-1, static_cast<std::int64_t>(most));
    return number < 0 ? std::nullopt : std::optional<std::uint64_t>(number);
  }
  const std::optional<std::uint64_t> number = parse_unsigned(*text);
  if (*text != "-1" && (!number || *number > most)) field.fail_expecting(fmt::format("a number from 0 to {}", most));
  return number;
}

std::uint8_t byte_in(const JsonField& field, std::uint64_t most = UINT8_MAX) {
  return static_cast<std::uint8_t>(used_number(field, most).value_or(0));
}

/// An empty array or object is written as "", or not at all.
std::optional<JsonField> part_of(const std::optional<JsonField>& parent, std::string_view key) {
  std::optional<JsonField> part = parent ? parent->find(key) : std::nullopt;
  return part && text_in(*part) == nullptr ? part : std::nullopt;
}

std::vector<JsonField> list_of(const std::optional<JsonField>& parent, std::string_view key) {
  const std::optional<JsonField> list = part_of(parent, key);
  return list ? list->elements() : std::vector<JsonField>{};
}

std::optional<JsonField> item_of(const std::optional<JsonField>& parent, std::string_view key, std::size_t index) {
  const std::vector<JsonField> list = list_of(parent, key);
  return index < list.size() && !list[index].is_null() ? std::optional(list[index]) : std::nullopt;
}

std::optional<std::string> name_in(const std::optional<JsonField>& field) {
  const std::string* text = field ? text_in(*field) : nullptr;
  return text != nullptr && !text->empty() && *text != "null" ? std::optional(*text) : std::nullopt;
}

bool is_false(const std::optional<JsonField>& field) {
  return field && (name_in(field) == "false" || field->dump() == "false" || field->dump() == "0");
}

/// The first generation's keep-alive counters are told by their periods.
bool is_keep_alive(const std::optional<JsonField>& module, unsigned counter) {
  const auto config = part_of(part_of(module, "performance_counter_config"), fmt::format("counter_{}", counter));
  const auto period = config ? config->find("event_value") : std::nullopt;
  const std::uint64_t cycles = period ? used_number(*period, UINT32_MAX).value_or(0) : 0;
  return cycles == 0x3FF00 || cycles == 1020 || cycles == 1020 * 1020;
}

/// The file does not name the generation, but the first has cores in row 1 and needs keep-alive counters.
std::string_view infer_board(const JsonField& config) {
  const bool first = std::ranges::any_of(list_of(config, "TileTraceConfig"), [](const JsonField& tile) {
    const auto row = tile.find("row");
    const auto core = part_of(tile, "core_trace_config");
    return (row && byte_in(*row) == 1) || is_keep_alive(core, 0) || is_keep_alive(core, 1);
  });
  return first && list_of(config, "MemTileTraceConfig").empty() ? "vck190" : "vek280";
}

class RuntimeConfigReader {
 public:
  explicit RuntimeConfigReader(Design& design) : design_(design) {}

  void read(const JsonField& config) {
    for (const JsonField& tile : list_of(config, "TileTraceConfig")) {
      if (!is_false(tile.find("active_core"))) add(tile, part_of(tile, "core_trace_config"), Module::core);
      if (!is_false(tile.find("active_memory")) || !is_false(tile.find("active_core"))) {
        add(tile, part_of(tile, "memory_trace_config"), Module::memory);
      }
    }
    for (const JsonField& tile : list_of(config, "MemTileTraceConfig")) add(tile, tile, Module::memory_tile);
    for (const JsonField& tile : list_of(config, "InterfaceTileTraceConfig")) add(tile, tile, Module::interface);
  }

 private:
  void add(const JsonField& tile, const std::optional<JsonField>& config, Module module) {
    // An empty list is written as one empty entry.
    if (!config || config->is_null() || text_in(*config) != nullptr || !config->find("traced_events")) return;
    if (events_of(design_.geometry.generation, module).all().empty()) {
      tile.fail("this board has no memory tiles; check --board");
    }
    // The file's columns are the array's.
    const unsigned column = byte_in(tile["column"], Geometry::most_columns - 1);
    const unsigned first = design_.partition.first.value;
    if (column < first) tile["column"].fail_expecting(fmt::format("a column of the design, which begins at {}", first));
    TracedUnit unit{.unit = {tile_at(column - first, byte_in(tile["row"], Geometry::most_rows - 1)), module},
                    .metric_set = name_in(tile.find("event_trace_name"))};
    // "trace_mode" is written as 1 for execution trace too.
    if (module == Module::core) unit.mode = unit.metric_set == "execution" ? TraceMode::execution : TraceMode::event_pc;
    if (const auto id = config->find("packet_id")) unit.packet_id = byte_in(*id);
    const std::vector<JsonField> events = list_of(config, "traced_events");
    if (events.size() > trace_slots) (*config)["traced_events"].fail_expecting("at most 8 events");
    for (const JsonField& event : events) unit.slots.push_back(resolve(tile, module, EventId{byte_in(event)}));
    const bool records = std::ranges::any_of(unit.slots, [](const TraceSlot& slot) { return slot.id != event_none; });
    if (records || unit.mode == TraceMode::execution) design_.trace_units.push_back(std::move(unit));
  }

  static std::optional<JsonField> config_of(const JsonField& tile, Module module) {
    if (tile_kind_of(module) != TileKind::core) return tile;
    return part_of(tile, module == Module::core ? "core_trace_config" : "memory_trace_config");
  }

  [[nodiscard]] TraceSlot resolve(const JsonField& tile, Module module, EventId event) const {
    TraceSlot slot{.source = module, .id = event};
    const auto channel = events_of(design_.geometry.generation, module).as_broadcast(event);
    if (channel && module == Module::memory) {
      const auto sent = item_of(part_of(config_of(tile, Module::core), "BroadcastTraceConfig"),
                                "internal_events_broadcast", *channel);
      if (sent && byte_in(*sent) != 0) slot = {.source = Module::core, .id = EventId{byte_in(*sent)}};
    }
    const EventTable& events = events_of(design_.geometry.generation, slot.source);
    const std::optional<JsonField> config = config_of(tile, slot.source);
    if (const auto port = events.as_port(slot.id)) slot.label = watched_port(config, port->selector);
    if (module == Module::memory_tile && !slot.label) slot.label = watched_channel(config, events.name_of(slot.id));
    for (unsigned counter = 0; counter < registers_of(design_.geometry.generation, slot.source).counters; ++counter) {
      if (slot.id == events.counter(counter)) slot.keep_alive = is_keep_alive(config, counter);
    }
    return slot;
  }

  static std::optional<std::string> watched_port(const std::optional<JsonField>& config, unsigned selector) {
    const std::optional<JsonField> ports = part_of(config, "PortTraceConfig");
    if (auto name = name_in(item_of(ports, "names", selector))) return name;
    const auto id = item_of(ports, "traced_port_ids", selector);
    const auto number = id ? used_number(*id, UINT8_MAX) : std::nullopt;
    const auto master = item_of(ports, "master_str", selector);
    if (!number || !master) return std::nullopt;
    return fmt::format("{} {}", is_false(master) ? "slave" : "master", *number);
  }

  static std::optional<std::string> watched_channel(const std::optional<JsonField>& config, std::string_view event) {
    const std::optional<JsonField> selection = part_of(config, "SelTraceConfig");
    const EventMeaning meaning = meaning_of(event);
    if (!meaning.is_selected) return std::nullopt;
    const std::string_view direction = name_of(*meaning.dma);
    if (auto name = name_in(item_of(selection, fmt::format("{}_names", direction), *meaning.index))) return name;
    const auto channel = item_of(selection, fmt::format("{}_channels", direction), *meaning.index);
    const auto number = channel ? used_number(*channel, UINT8_MAX) : std::nullopt;
    return number ? std::optional(fmt::format("{} {}", to_upper(direction), *number)) : std::nullopt;
  }

  Design& design_;
};

}  // namespace

Design read_runtime_config(const SharedSource& source, const Site& site) {
  constexpr std::uint64_t runtime_config_size_limit = std::uint64_t{32} << 20;
  const SharedSource text = as_utf8(source);
  const std::string name = text->name();
  const JsonField configs =
      parse_json(restore_deleted_values(text->read_all(runtime_config_size_limit, "a trace configuration")),
                 name)["EventTraceConfigs"];
  if (configs.elements().empty()) configs.fail_expecting("one configuration");
  const JsonField config = configs.elements().front()["TraceConfig"];

  const Geometry geometry = site.board.value_or(find_board(infer_board(config))->geometry);
  Design design{.source = name,
                .geometry = geometry,
                .partition = site.placed.value_or(geometry.whole_array()),
                .array_is_guessed = !site.board,
                .trace_source = name};
  RuntimeConfigReader(design).read(config);
  return design;
}

}  // namespace aieutil::design
