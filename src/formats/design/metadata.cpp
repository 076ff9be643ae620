#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "formats/design/packed_json.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

constexpr std::size_t longest_name = 4096;

const std::string& name_in(const JsonField& field) {
  if (field.as_string().size() > longest_name) field.fail(fmt::format("a name may have {} bytes", longest_name));
  return field.as_string();
}

std::string last_part(std::string_view dotted) { return std::string(dotted.substr(dotted.rfind('.') + 1)); }

/// What xbutil lists of a run-time parameter.
constexpr auto parameter_keys = std::to_array<std::string_view>(
    {"port_name", "selector_row", "selector_column", "selector_lock_id", "selector_address", "ping_buffer_row",
     "ping_buffer_column", "ping_buffer_lock_id", "ping_buffer_address", "pong_buffer_row", "pong_buffer_column",
     "pong_buffer_lock_id", "pong_buffer_address", "is_PL_RTP", "is_input", "is_asynchronous", "is_connected",
     "requires_lock"});

/// A number or a truth value as the xclbin packer would spell it.
std::string as_packed(const JsonField& field) { return field.is_text() ? name_in(field) : field.dump(); }

/// From schema 2 on, what shares a tile is listed with blanks between. In schema 1 a blank belongs to the name.
bool lists_names(const JsonField& document) {
  const std::optional<JsonField> version = member(document, "schema_version");
  const std::optional<JsonField> major = version ? member(*version, "major") : std::nullopt;
  return !major || as_packed(*major) != "1";
}

/// Blanks within a template's brackets belong to the name.
std::vector<std::string> split_at_blanks(const JsonField& field) {
  std::vector<std::string> names(1);
  int depth = 0;
  for (const char letter : trim(name_in(field))) {
    depth += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    if (letter != ' ' || depth > 0) {
      names.back() += letter;
    } else if (!names.back().empty()) {
      names.emplace_back();
    }
  }
  return names;
}

DmaDirection direction_in(const JsonField& field) {
  const std::optional<DmaDirection> direction = enum_from_name<DmaDirection>(to_lower(field.as_string()));
  if (!direction) field.fail_expecting("s2mm or mm2s");
  return *direction;
}

template <typename Item>
void append(std::vector<Item>& list, Item item, const JsonField& field) {
  if (list.size() == design_name_limit) field.fail(fmt::format("a design may have {} of these", design_name_limit));
  list.push_back(std::move(item));
}

template <typename Item>
void keep_first_of_each(std::vector<Item>& list) {
  std::map<Item, bool> seen;
  std::erase_if(list, [&](const Item& item) { return std::exchange(seen[item], true); });
}

/// A Ryzen AI design may count only the columns that it can use, so there it may be narrower than the array.
bool runs_on(Geometry compiled, const Geometry& board) {
  if (compiled.platform == Platform::ryzen_ai) compiled.columns = std::max(compiled.columns, board.columns);
  return compiled == board;
}

/// The array that a `driver_config` describes. It is an error if `board` is another.
Geometry read_geometry(const JsonField& config, std::optional<Geometry> board) {
  const unsigned hw_gen = small_number(config["hw_gen"]);
  const Family* known = find_family(hw_gen);
  if (known == nullptr) config["hw_gen"].fail(unsupported_family(hw_gen));
  // Files name the memory-tile rows in two ways, but all say where the core rows start.
  const unsigned first_core_row = small_number(config["aie_tile_row_start"]);
  const Geometry geometry{.generation = known->generation,
                          .platform = known->platform,
                          .columns = small_number(config["num_columns"]),
                          .rows = small_number(config["num_rows"]),
                          .memory_rows = static_cast<std::uint8_t>(first_core_row - 1)};
  geometry.validate(config);
  if (board && !runs_on(geometry, *board)) {
    config.fail(
        fmt::format("the design was compiled for {}, not for {}", describe_array(geometry), describe_array(*board)));
  }
  return board.value_or(geometry);
}

/// The first columns that it allows the design to run in.
Partition read_partition(const JsonField& config, const Geometry& geometry) {
  const std::vector<JsonField> starts = items(config, "partition_overlay_start_cols");
  const std::uint8_t first = starts.empty() ? 0 : small_number(starts.front(), geometry.columns - 1U);
  const auto room = static_cast<std::uint8_t>(geometry.columns - first);
  const std::optional<JsonField> width = member(config, "partition_num_cols");
  const std::uint8_t stated = width ? small_number(*width, room) : 0;
  return {.first = ArrayColumn{first}, .width = stated == 0 ? room : stated};
}

class MetadataReader {
 public:
  MetadataReader(JsonField metadata, Design design, ArrayColumn compiled_start)
      : metadata_(std::move(metadata)), design_(std::move(design)), compiled_start_(compiled_start) {}

  Design read(const JsonField& document) && {
    lists_names_ = lists_names(document);
    read_graphs();
    read_runtime_parameters();
    const std::optional<JsonField> mapping = member(metadata_, "TileMapping");
    design_.lacks_tile_mapping = !mapping;
    if (mapping) read_mapping(*mapping);
    for (DesignGraph& graph : design_.graphs) {
      keep_first_of_each(graph.cores);
      keep_first_of_each(graph.dma_tiles);
    }
    read_ports();
    read_trace_channels(document);
    read_options();
    return std::move(design_);
  }

 private:
  [[nodiscard]] std::vector<std::string> listed_names(const JsonField& field) const {
    return lists_names_ ? split_at_blanks(field) : std::vector{name_in(field)};
  }

  /// `shift` is what the file has already added to the column.
  [[nodiscard]] ArrayColumn column_at(const JsonField& field, unsigned shift = 0) const {
    const unsigned column = small_number(field);
    if (column < shift || column - shift >= design_.partition.width) {
      field.fail(fmt::format("column {} is outside the design's partition of {}", column,
                             count_of(design_.partition.width, "column")));
    }
    return design_.partition.place(PartitionColumn{static_cast<std::uint8_t>(column - shift)});
  }

  [[nodiscard]] Tile tile_of(TileKind kind, const JsonField& column, const JsonField& row, unsigned shift = 0) const {
    const RelativeRow relative{small_number(row)};
    const std::optional<AbsoluteRow> absolute = design_.geometry.absolute_row(kind, relative);
    if (!absolute) row.fail(fmt::format("the array has no row {} of {} tiles", relative.value, name_of(kind)));
    return {.column = column_at(column, shift), .row = *absolute};
  }

  void add_tiles(std::vector<Tile>& tiles, const JsonField& graph, const std::string& stem) const {
    const std::vector<JsonField> columns = items(graph, stem + "_columns");
    const std::vector<JsonField> rows = items(graph, stem + "_rows");
    if (columns.size() != rows.size()) {
      graph.fail(fmt::format("{0}_columns has {1} entries and {0}_rows has {2}", stem, columns.size(), rows.size()));
    }
    for (std::size_t at = 0; at < rows.size(); ++at) tiles.push_back(tile_of(TileKind::core, columns[at], rows[at]));
  }

  DesignGraph& graph_named(const std::string& name, const JsonField& field) {
    const auto [place, is_new] = graph_positions_.try_emplace(name, design_.graphs.size());
    if (is_new) append(design_.graphs, {.name = name}, field);
    return design_.graphs[place->second];
  }

  void read_graphs() {
    for (const std::string_view key : {"graphs", "EventGraphs"}) {
      for (const JsonField& entry : items(metadata_, key)) {
        DesignGraph& graph = graph_named(name_in(entry["name"]), entry);
        add_tiles(graph.cores, entry, "core");
        add_tiles(graph.dma_tiles, entry, "dma");
        add_iteration_words(graph, entry);
        for (const JsonField& kernel : items(entry, "pl_kernel_instance_names"))
          append(graph.pl_kernels, name_in(kernel), kernel);
      }
    }
  }

  void add_iteration_words(DesignGraph& graph, const JsonField& entry) const {
    std::vector<Tile> cores;
    std::vector<Tile> memories;
    add_tiles(cores, entry, "core");
    add_tiles(memories, entry, "iteration_memory");
    const std::vector<JsonField> addresses = items(entry, "iteration_memory_addresses");
    for (std::size_t at = 0; at < std::min({cores.size(), memories.size(), addresses.size()}); ++at) {
      const std::optional<std::uint64_t> address = parse_unsigned(as_packed(addresses[at]));
      if (!address || *address > UINT32_MAX) addresses[at].fail_expecting("an address");
      append(graph.iteration_words, {cores[at], memories[at], static_cast<std::uint32_t>(*address)}, entry);
    }
  }

  void read_runtime_parameters() {
    for (const JsonField& entry : items(metadata_, "RTPs")) {
      RuntimeParameter parameter;
      for (const std::string_view key : parameter_keys) {
        if (const auto value = member(entry, key)) parameter.properties.push_back({to_lower(key), as_packed(*value)});
      }
      append(design_.runtime_parameters, std::move(parameter), entry);
    }
  }

  /// In some Phoenix files the columns of `TileMapping`, unlike all others, include the partition's start.
  [[nodiscard]] unsigned mapping_shift(std::span<const JsonField> kernels, std::span<const JsonField> buffers) const {
    std::array<bool, UINT8_MAX + 1> has_core{};
    for (const DesignGraph& graph : design_.graphs) {
      for (const Tile tile : graph.cores) has_core.at(design_.partition.locate(tile.column)->value) = true;
    }
    const auto fits = [&](unsigned shift) {
      const auto inside = [&](const JsonField& entry) {
        const unsigned column = small_number(entry["column"]);
        return column >= shift && column - shift < design_.partition.width;
      };
      const auto on_core = [&](const JsonField& entry) {
        return inside(entry) && (design_.graphs.empty() || has_core.at(small_number(entry["column"]) - shift));
      };
      return std::ranges::all_of(kernels, on_core) && std::ranges::all_of(buffers, inside);
    };
    return !fits(0) && fits(compiled_start_.value) ? compiled_start_.value : 0U;
  }

  void read_mapping(const JsonField& mapping) {
    const std::vector<JsonField> kernels = items(mapping, "AIEKernelToTileMapping");
    const std::vector<JsonField> buffers = items(mapping, "SharedBufferToTileMapping");
    const unsigned shift = mapping_shift(kernels, buffers);
    for (const JsonField& entry : kernels) read_kernels(entry, shift);
    for (const JsonField& entry : buffers) read_buffers(entry, shift);
  }

  void read_kernels(const JsonField& entry, unsigned shift) {
    DesignKernel kernel{.tile = tile_of(TileKind::core, entry["column"], entry["row"], shift)};
    for (const JsonField& channel : items(entry, "dmaChannels")) {
      if (!member(channel, "column")) continue;
      kernel.dma_tiles.push_back(tile_of(TileKind::core, channel["column"], channel["row"], shift));
    }
    keep_first_of_each(kernel.dma_tiles);
    const std::vector<std::string> graphs = listed_names(entry["graph"]);
    const std::vector<std::string> functions = listed_names(entry["function"]);
    for (std::size_t at = 0; at < functions.size(); ++at) {
      kernel.graph = graphs[std::min(at, graphs.size() - 1)];
      kernel.function = functions[at];
      kernel.name = last_part(kernel.function);
      append(design_.kernels, kernel, entry);
      // Schema 3 has no other list of a graph's tiles.
      DesignGraph& graph = graph_named(kernel.graph.substr(0, kernel.graph.find('.')), entry);
      graph.cores.push_back(kernel.tile);
      graph.dma_tiles.insert(graph.dma_tiles.end(), kernel.dma_tiles.begin(), kernel.dma_tiles.end());
    }
  }

  void read_buffers(const JsonField& entry, unsigned shift) {
    DesignBuffer buffer{.tile = tile_of(TileKind::memory, entry["column"], entry["row"], shift)};
    const unsigned last_channel = dma_of(design_.geometry.generation, TileKind::memory).channels - 1U;
    for (const JsonField& channel : items(entry, "dmaChannels")) {
      buffer.channels.push_back(
          {.direction = direction_in(channel["direction"]), .number = small_number(channel["channel"], last_channel)});
    }
    keep_first_of_each(buffer.channels);
    const std::vector<std::string> graphs = listed_names(entry["graph"]);
    const std::vector<std::string> names = listed_names(entry["bufferName"]);
    for (std::size_t at = 0; at < names.size(); ++at) {
      buffer.graph = graphs[std::min(at, graphs.size() - 1)];
      buffer.full_name = names[at];
      buffer.name = last_part(buffer.full_name);
      append(design_.buffers, buffer, entry);
    }
  }

  /// MM2S channels are numbered 2 and 3 in most files, and 0 and 1 in some.
  static DmaChannel interface_channel(const JsonField& entry, DmaDirection direction) {
    return {.direction = direction, .number = static_cast<std::uint8_t>(small_number(entry["channel_number"], 3) & 1U)};
  }

  void add_port(const JsonField& entry, std::string_view name_key, PortType type, bool is_output) {
    const std::string& name = name_in(entry[name_key]);
    const std::size_t last_dot = name.rfind('.');
    const std::optional<JsonField> logical_name = member(entry, "logical_name");
    const PortRole role = is_output ? PortRole::master : PortRole::slave;
    const unsigned streams = switch_of(design_.geometry.generation, TileKind::interface).count(role, PortKind::south);
    DesignPort port{
        .graph = last_dot == std::string::npos ? "" : name.substr(0, last_dot),
        .name = last_part(name),
        .logical_name = logical_name ? name_in(*logical_name) : "",
        .type = type,
        .direction = is_output ? Direction::output : Direction::input,
        .tile = {.column = column_at(entry["shim_column"])},
        .stream = {.role = role, .kind = PortKind::south, .number = small_number(entry["stream_id"], streams - 1)}};
    if (type == PortType::gmio) {
      port.channel = interface_channel(entry, is_output ? DmaDirection::s2mm : DmaDirection::mm2s);
      port.listed_channel = small_number(entry["channel_number"]);
      if (const auto burst = member(entry, "burst_length_in_16byte")) port.burst_beats = small_number(*burst);
    }
    append(design_.ports, std::move(port), entry);
  }

  void read_ports() {
    for (const JsonField& entry : items(metadata_, "PLIOs")) {
      add_port(entry, "name", PortType::plio, small_number(entry["slaveOrMaster"], 1) == 1);
    }
    const std::vector<JsonField> gmios = items(metadata_, "GMIOs");
    for (const JsonField& entry : gmios) {
      // Types 2 and 3 join memory to the PL, and pass no tile.
      const unsigned type = small_number(entry["type"], 3);
      if (type < 2) add_port(entry, "name", PortType::gmio, type == 1);
    }
    if (!gmios.empty()) return;
    for (const JsonField& entry : items(metadata_, "ExternalBuffer")) {
      add_port(entry, "portName", PortType::gmio, direction_in(entry["direction"]) == DmaDirection::s2mm);
    }
  }

  void read_trace_channels(const JsonField& document) {
    const std::optional<JsonField> overrides = member(document, "mladf_metadata");
    std::vector<JsonField> entries = overrides ? items(*overrides, "TraceShimDMAs") : std::vector<JsonField>{};
    if (entries.empty()) entries = items(metadata_, "TraceGMIOs");
    const unsigned last_descriptor = dma_of(design_.geometry.generation, TileKind::interface).descriptors - 1U;
    for (const JsonField& entry : entries) {
      TraceChannel trace{.tile = {.column = column_at(entry["shim_column"])},
                         .channel = interface_channel(entry, DmaDirection::s2mm)};
      const std::vector<JsonField> descriptors = items(entry, "buffer_descriptor_ids");
      if (!descriptors.empty()) trace.descriptor = small_number(descriptors.front(), last_descriptor);
      if (const auto burst = member(entry, "burst_length_in_16byte")) trace.burst_beats = small_number(*burst, 32);
      append(design_.trace_channels, trace, entry);
    }
  }

  void read_options() {
    if (const std::optional<JsonField> options = member(metadata_, "aiecompiler_options")) {
      const std::optional<JsonField> marks = member(*options, "graph_iterator_event");
      design_.marks_iterations = marks && truth(*marks);
    }
    const std::optional<JsonField> device = member(metadata_, "DeviceData");
    const std::optional<JsonField> frequency = device ? member(*device, "AIEFrequency") : std::nullopt;
    if (!frequency || design_.geometry.platform == Platform::ryzen_ai) return;
    const double megahertz = real_number(*frequency);
    if (megahertz < 0 || megahertz > 100'000) frequency->fail_expecting("a clock in MHz");
    if (megahertz > 0) design_.clock = Megahertz{megahertz};
  }

  JsonField metadata_;
  Design design_;
  ArrayColumn compiled_start_;
  bool lists_names_ = true;
  std::map<std::string, std::size_t> graph_positions_;
};

}  // namespace

Partition own_columns(const Geometry& geometry, std::optional<Partition> placed, Partition compiled) {
  if (geometry.platform == Platform::ryzen_ai && placed == geometry.whole_array() && compiled.width != 0)
    placed->width = std::min(placed->width, compiled.width);
  return placed.value_or(compiled);
}

Design read_metadata(const JsonField& document, std::optional<Partition> placed, std::optional<Geometry> board) {
  const std::optional<JsonField> metadata = member(document, "aie_metadata");
  if (!metadata) {
    document.fail(
        "this is not the AI Engine compiler's metadata, which has the field 'aie_metadata'; give the xclbin or "
        "Work/ps/c_rts/aie_control_config.json");
  }
  const std::optional<JsonField> config = member(*metadata, "driver_config");
  if (!config) {
    metadata->fail(
        "the field 'driver_config' is missing, as in a build for x86 simulation, which places nothing on tiles; "
        "compile with --target=hw");
  }
  const Geometry geometry = read_geometry(*config, board);
  const Partition compiled = read_partition(*config, geometry);
  Design design = bare_design(geometry, own_columns(geometry, placed, compiled));
  design.has_metadata = true;
  return MetadataReader(*metadata, std::move(design), compiled.first).read(document);
}

}  // namespace aieutil::design
