#include "formats/status/saved_state.hpp"

#include <algorithm>
#include <ctime>

#include "array/dma_setup.hpp"
#include "base/json_mapping.hpp"
#include "base/text.hpp"
#include "formats/status/array_reader.hpp"
#include "formats/status/core_dump.hpp"
#include "formats/status/status_registers.hpp"
#include "model/activity.hpp"

namespace aieutil::status {
namespace {

/// Seconds since 1970, in whichever zone it was written: only their order matters.
std::optional<std::int64_t> seconds_of(const std::string& date) {
  for (const char* format : {"%Y-%m-%d %H:%M:%S", "%a %b %d %H:%M:%S %Y"}) {
    std::tm time{};
    if (::strptime(date.c_str(), format, &time) != nullptr) return ::timegm(&time);
  }
  return std::nullopt;
}

Tile tile_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 2) throw Error("expected a tile as COLUMN:ROW, found {}", quote(text));
  return tile_at(number_up_to(Geometry::most_columns - 1, parts[0]), number_up_to(Geometry::most_rows - 1, parts[1]));
}

/// What a status file tells of itself before it is known how to read its tiles. Rows are as the file has them.
struct Outlook {
  SharedSource file;
  bool is_ours = false;
  std::optional<std::int64_t> date;
  /// As the file names it, or else as its words suggest.
  std::optional<Geometry> named_array, likely_array;
  std::set<TileKind> kinds;
  bool has_core_in_row_0 = false;
  std::optional<ReportedRoutes> routes;
  std::vector<DesignGraph> graphs;
  std::vector<IterationWord> iteration_words;

  explicit Outlook(SharedSource source) : file(std::move(source)) {
    TileKind kind = TileKind::core;
    scan_status(file, [&](const Statement& statement) {
      const auto& [topic, name, value] = statement;
      if (topic == Topic::file) take_of_file(name, value);
      if (topic == Topic::graph) take_of_graph(name, value);
      if (topic == Topic::tile && name == "kind") kinds.insert(kind = enum_from_name<TileKind>(value).value());
      if (topic == Topic::tile && name == "row" && kind == TileKind::core && value == "0") has_core_in_row_0 = true;
      if (topic == Topic::locks && !equal_ignoring_case(value, "clock_gated"))
        suggest_board(parse_unsigned(value) ? "vek280" : "vck190");
      // Only the AIE-ML driver has this word.
      if (topic == Topic::core && to_lower(value).starts_with("enable") && !to_lower(value).starts_with("enabled") &&
          !likely_array)
        suggest_board("vek280");
    });
    if (kinds.contains(TileKind::memory)) suggest_board("vek280");
    if (kinds.empty()) {
      throw Error(
          "{} is a report that holds no tile's state; save one with 'examine -r aie aiemem aieshim' while the design "
          "is loaded",
          file->name());
    }
  }

  void suggest_board(std::string_view name) { likely_array = find_board(name)->geometry; }

  void take_of_file(std::string_view name, std::string_view value) {
    if (name == "writer") is_ours = true;
    if (name == "date") date = seconds_of(std::string(value));
    if (name == "routes") routes = from_json<ReportedRoutes>(parse_json(value, "the routes"));
    if (routes && routes->streams.size() + routes->ports.size() > Routes::most_connections)
      throw Error("there are more routes than any array has");
    if (name == "geometry") named_array = from_json<Geometry>(parse_json(value, "the geometry"));
    for (const Board& board : all_boards()) {
      const bool is_named = name == "device" && to_lower(value).find(board.name) != std::string::npos;
      const bool is_numbered =
          name == "hw_gen" &&
          parse_unsigned(value) == find_family(board.geometry.generation, board.geometry.platform)->hw_gen;
      if ((is_named || is_numbered) && !named_array) named_array = board.geometry;
    }
    // amdxdna's names for the later NPUs.
    if (name == "device" && !named_array && to_lower(value).find("npu") != std::string::npos)
      named_array = dumped_array();
  }

  void take_of_graph(std::string_view name, std::string_view value) {
    if (graphs.size() == Geometry::most_columns * Geometry::most_rows)
      throw Error("there are more graphs than any array has cores");
    if (name == "name") graphs.push_back({.name = std::string(value)});
    if (graphs.empty()) throw Error("the graph's name is missing before this");
    if (name == "core") graphs.back().cores.push_back(tile_in(value));
    if (name == "memory") iteration_words.push_back({.core = graphs.back().cores.back(), .memory = tile_in(value)});
  }
};

void note_once(Capture& capture, std::string text) {
  if (std::ranges::count(capture.notes, text) == 0) capture.notes.push_back(std::move(text));
}

Geometry array_of(const Outlook& outlook, Capture& capture) {
  if (const std::optional<Geometry>& given = capture.context.geometry) {
    if (!outlook.named_array || outlook.named_array->generation == given->generation) return *given;
    throw Error("{} is of an {} array, not of an {} one; check --board and --design", outlook.file->name(),
                name_of(outlook.named_array->generation), name_of(given->generation));
  }
  if (outlook.named_array) return *outlook.named_array;
  const Geometry geometry = outlook.likely_array.value_or(find_board("vck190")->geometry);
  note_once(capture, fmt::format("nothing names the array, so it is {} a {}; give --board or --design if it is another",
                                 outlook.likely_array ? "read, as the words in the file suggest, as" : "assumed to be",
                                 find_board(geometry)->name));
  return geometry;
}

/// What must be added to the rows of core tiles. XRT counts them from the first row of cores, but its release 2021.1
/// counted them from the interface row, and the rows of their iteration memory as the later ones do.
unsigned core_row_offset(const Outlook& outlook, const Geometry& geometry, Capture& capture) {
  const unsigned usual = geometry.memory_rows + 1U;
  if (outlook.is_ours) return 0;
  if (outlook.has_core_in_row_0 || geometry.traits().has_memory_tiles || outlook.iteration_words.empty()) return usual;
  const std::vector<Tile> designed = capture.context.design ? tiles_of(*capture.context.design) : std::vector<Tile>{};
  const auto fits = [&](unsigned offset) {
    return std::ranges::all_of(outlook.iteration_words, [&](const IterationWord& word) {
      const Tile core = tile_at(word.core.column.value, word.core.row.value + offset);
      const Tile memory = tile_at(word.memory.column.value, word.memory.row.value + usual);
      return geometry.contains(core) && std::ranges::count(cores_reaching(geometry, memory), core) != 0 &&
             (designed.empty() || std::ranges::binary_search(designed, core));
    });
  };
  if (fits(0) != fits(usual)) return fits(0) ? 0 : usual;
  note_once(capture,
            "the rows of cores are taken to count from the first row of cores; XRT 2021.1 counted one more, and "
            "--design would tell");
  return usual;
}

/// Registers that were never given are refused, as a device refuses those that it does not offer.
class KnownRegisters final : public RegisterAccess {
 public:
  explicit KnownRegisters(const RegisterImage& image) : image_(image) {}
  std::uint32_t read(Tile tile, Offset offset) override {
    if (!image_.is_written(tile, offset)) throw Error("the file does not give them");
    return image_.value(tile, offset);
  }
  void mask_write(Tile /*tile*/, Offset /*offset*/, std::uint32_t /*mask*/, std::uint32_t /*value*/) override {
    throw Error("a saved state cannot be changed");
  }

 private:
  const RegisterImage& image_;
};

/// The registers that a compiled design sets for good, in the array's columns. Nothing if it has several
/// configurations.
struct Settled {
  RegisterImage registers;
  /// The tiles whose descriptors change while it runs.
  std::set<Tile> rewritten;
};

std::optional<Settled> settled_by(const std::optional<Design>& design) {
  if (!design || !design->compiled || design->compiled->configurations.size() != 1) return std::nullopt;
  Settled settled;
  for (compiled::RegisterWrite write : design->compiled->configurations.front().writes) {
    write.tile = design->in_array(write.tile);
    settled.registers.apply(write);
  }
  for (const compiled::InstructionSequence& sequence : design->compiled->sequences) {
    for (const compiled::Instruction& instruction : sequence.instructions) {
      const auto* write = std::get_if<compiled::RegisterWrite>(&instruction.operation);
      if (write != nullptr && compiled::descriptor_at(design->geometry, write->tile, write->offset))
        settled.rewritten.insert(design->in_array(write->tile));
    }
  }
  return settled;
}

/// Without the streams that have an end which the snapshot does not show, since nothing can be said of those.
Routes routes_within(const ArraySnapshot& snapshot, Routes routes) {
  const auto is_shown = [&](Tile tile) {
    const TileState* state = snapshot.find(tile);
    return state == nullptr ? tile.row.value == 0 && snapshot.geometry.platform == Platform::versal
                            : state->core || !state->channels.empty() || tile.row.value == 0;
  };
  std::erase_if(routes.connections,
                [&](const Connection& stream) { return !is_shown(stream.from.tile) || !is_shown(stream.to.tile); });
  return routes;
}

/// The graphs and names of the files themselves.
void add_own_design(const Outlook& outlook, unsigned row_offset, const StatusRegisters& registers, Design& design,
                    Capture& capture) {
  for (DesignGraph graph : outlook.graphs) {
    for (Tile& core : graph.cores) core = tile_at(core.column.value, core.row.value + row_offset);
    const auto is_missing = [&](Tile core) { return !registers.tiles().contains(core); };
    if (const auto missing = std::ranges::find_if(graph.cores, is_missing); missing != graph.cores.end()) {
      note_once(capture, fmt::format("{} lists core {} but not its state; it may be cut short", outlook.file->name(),
                                     to_string(*missing)));
      capture.complete = false;
    }
    std::erase_if(graph.cores, is_missing);
    if (!graph.name.empty()) design.graphs.push_back(std::move(graph));
  }
  if (!outlook.routes) return;
  for (const ReportedRoutes::Port& port : outlook.routes->ports) {
    if (!design.geometry.contains(port.at.tile) || port.at.tile.row.value != 0)
      throw Error("{}: the port {} is not in an interface tile of the array", outlook.file->name(), quote(port.name));
    design.ports.push_back({.name = port.name,
                            .type = port.type,
                            .direction = port.direction,
                            .tile = port.at.tile,
                            .stream = port.at.port});
  }
}

DesignBuffer buffer_on(Tile tile, const std::string& name, const Geometry& geometry) {
  DesignBuffer buffer{.name = name, .tile = tile};
  for (std::uint8_t number = 0; number < dma_of(geometry.generation, TileKind::memory).channels; ++number) {
    for (const DmaDirection direction : dma_directions) buffer.channels.push_back({direction, number});
  }
  return buffer;
}

/// One moment, from files that each hold other kinds of tile.
void add_moment(std::span<const Outlook> files, const Geometry& geometry, Capture& capture, Design& own) {
  own = bare_design(geometry, geometry.whole_array());
  StatusRegisters registers(geometry);
  for (const Outlook& outlook : files) {
    const unsigned offset = core_row_offset(outlook, geometry, capture);
    registers.begin_file(offset);
    scan_status(outlook.file, [&](const Statement& statement) { registers.take(statement); });
    add_own_design(outlook, offset, registers, own, capture);
    own.source = outlook.file->name();
  }
  std::optional<Settled> settled = settled_by(capture.context.design);
  Design listed = bare_design(geometry, geometry.whole_array());
  for (const auto& [tile, name] : registers.tiles()) {
    const TileKind kind = geometry.kind_of(tile);
    listed.kernels.push_back({.tile = tile});
    if (!name.empty() && kind == TileKind::core) own.kernels.push_back({.name = name, .tile = tile});
    if (!name.empty() && kind == TileKind::memory) own.buffers.push_back(buffer_on(tile, name, geometry));
    if (settled && kind != TileKind::interface && !settled->rewritten.contains(tile))
      registers.add_descriptors(tile, settled->registers);
  }

  KnownRegisters known(registers.image());
  ArraySnapshot snapshot = read_snapshot(
      known, listed, [&](Tile tile) { return !registers.tiles().contains(tile) || registers.is_gated(tile); });
  std::erase_if(snapshot.tiles, [&](const TileState& state) { return !registers.tiles().contains(state.tile); });
  snapshot.refusal.reset();
  snapshot.origin =
      std::ranges::all_of(files, &Outlook::is_ours) ? SnapshotOrigin::our_report : SnapshotOrigin::xrt_report;
  const auto reported = std::ranges::find_if(files, [](const Outlook& each) { return each.routes.has_value(); });
  if (reported != files.end()) {
    capture.routes = routes_within(snapshot, {.connections = reported->routes->streams});
  } else if (settled) {
    capture.routes = routes_within(
        snapshot, read_routes(settled->registers, *capture.context.design, [](Tile /*tile*/) { return false; }));
  }
  capture.snapshots.push_back(std::move(snapshot));
}

void read_status_files(const std::vector<SharedSource>& files, Capture& capture) {
  std::vector<Outlook> outlooks(files.begin(), files.end());
  if (std::ranges::all_of(outlooks, [](const Outlook& each) { return each.date.has_value(); }))
    std::ranges::stable_sort(outlooks, {}, &Outlook::date);
  const auto tells_most = [](const Outlook& each) {
    return std::pair(each.named_array.has_value(), each.likely_array.has_value());
  };
  const Outlook& witness = *std::ranges::max_element(outlooks, {}, tells_most);
  const Geometry geometry = array_of(witness, capture);

  std::vector<std::span<const Outlook>> moments;
  std::set<TileKind> kinds;
  for (const Outlook& outlook : outlooks) {
    if (moments.empty() || std::ranges::any_of(outlook.kinds, [&](TileKind kind) { return kinds.contains(kind); })) {
      moments.emplace_back(&outlook, 0);
      kinds.clear();
    }
    moments.back() = {moments.back().data(), moments.back().size() + 1};
    kinds.insert(outlook.kinds.begin(), outlook.kinds.end());
  }
  if (moments.size() > 2) {
    note_once(capture,
              fmt::format("of {} snapshots the last two are compared: {} and {}", moments.size(),
                          moments[moments.size() - 2].front().file->name(), moments.back().front().file->name()));
    moments.erase(moments.begin(), moments.end() - 2);
  }
  Design own;
  for (const std::span<const Outlook> moment : moments) add_moment(moment, geometry, capture, own);
  // A guess must not choose the event tables of a log that is given beside these files.
  own.array_is_guessed = !capture.context.geometry && !witness.named_array;
  if (!own.array_is_guessed) capture.context.geometry = geometry;
  if (!capture.context.design) capture.context.design = std::move(own);
}

}  // namespace

void add_core_dump(const SharedSource& dump, SnapshotOrigin origin, Capture& capture) {
  Context& context = capture.context;
  const Geometry geometry = context.geometry.value_or(dumped_array());
  CoreDump registers(dump, geometry, context.design ? context.design->partition.first : ArrayColumn{});
  Design design = context.design.value_or(Design{});
  design.geometry = geometry;
  design.partition = registers.columns();
  const auto is_beyond = [&](Tile tile) { return !design.partition.locate(tile.column); };
  if (std::ranges::any_of(tiles_of(design), is_beyond) ||
      std::ranges::any_of(design.cores,
                          [&](const CoreDesign& core) { return is_beyond(design.in_array(core.tile)); })) {
    throw Error("{} holds {}, and {} uses more; give the design that ran", dump->name(),
                count_of(design.partition.width, "column"), design.source);
  }
  const auto none_is_gated = [](Tile /*tile*/) { return false; };
  capture.snapshots.push_back(read_snapshot(registers, design, none_is_gated));
  capture.snapshots.back().origin = origin;
  capture.routes = read_routes(registers, design, none_is_gated);
  context.geometry = geometry;
}

void read_state_files(Capture& capture) {
  const std::vector<SharedSource> files = std::exchange(capture.state_files, {});
  if (files.empty()) return;
  if (!capture.snapshots.empty())
    throw Error("the capture has the array's state already; examine {} without it", files.front()->name());
  if (files.size() > most_state_files)
    throw Error("{} status files are over the limit of {}; give the last two", files.size(), most_state_files);
  const auto dumps = static_cast<std::size_t>(std::ranges::count_if(files, looks_like_core_dump));
  if (dumps == 0) return read_status_files(files, capture);
  if (dumps != files.size() || dumps > 2)
    throw Error("give one or two core dumps, the earlier first, and no status file beside them");
  for (const SharedSource& file : files) add_core_dump(file, SnapshotOrigin::core_dump, capture);
}

}  // namespace aieutil::status
