#include "sim/workload/workload.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "sim/model/image.hpp"

namespace aieutil::sim {
namespace {

constexpr std::uint64_t workload_version = 2;
constexpr std::uint64_t most_iterations = 1'000'000'000'000;
constexpr std::uint64_t most_edge_words = UINT32_MAX;
constexpr unsigned most_depth = 16;
constexpr std::size_t most_timestamps = 16;
constexpr std::size_t longest_name = 200;
constexpr double least_rate = 1e-9;

void allow_fields(const JsonField& field, std::initializer_list<std::string> keys) {
  field.allow_only(std::span(keys.begin(), keys.size()));
}

std::vector<JsonField> list_in(const JsonField& field, std::string_view key) {
  const std::optional<JsonField> list = field.find(key);
  return list ? list->elements() : std::vector<JsonField>{};
}

std::uint64_t number_or(const JsonField& field, std::string_view key, std::uint64_t otherwise, std::uint64_t least,
                        std::uint64_t most) {
  const std::optional<JsonField> member = field.find(key);
  return member ? member->as_unsigned(least, most) : otherwise;
}

template <NamedEnum Enum>
Enum read_choice(const JsonField& field) {
  const std::string& word = field.as_string();
  if (const std::optional<Enum> choice = enum_from_name<Enum>(to_lower(trim(word)))) return *choice;
  const auto names = enum_names(Enum{});
  const std::vector<std::string> choices(names.begin(), names.end());
  field.fail(fmt::format("unknown value {}; {}", quote(word), suggest(word, choices)));
}

/// Dots join the parts of a name in the metadata; colons and semicolons separate those of a selector.
const std::string& read_name(const JsonField& field) {
  const std::string& name = field.as_string();
  if (name.empty() || name.size() > longest_name || name.find_first_of(".:;") != std::string::npos ||
      printable(name) != name) {
    field.fail_expecting(fmt::format("a name of 1 to {} characters without '.', ':' or ';'", longest_name));
  }
  if (trim(name) != name) field.fail_expecting("a name without blanks at either end");
  return name;
}

/// It comes first, because a later version's new fields are not the mistake.
std::uint64_t read_version(const JsonField& root) {
  const std::uint64_t version = number_or(root, "version", 1, 1, UINT32_MAX);
  if (version <= workload_version) return version;
  root["version"].fail(fmt::format("a workload of version {} needs a later aieutil; this one reads up to version {}",
                                   version, workload_version));
}

const Board& read_board(const JsonField& field) {
  const std::string& name = field.as_string();
  const Board* board = find_board(trim(name));
  if (board == nullptr) field.fail(unknown_board(name));
  return *board;
}

template <typename Value>
std::vector<std::string> keys_of(const std::map<std::string, Value>& named) {
  return transformed(named, [](const auto& entry) { return entry.first; });
}

std::string rows_of(const Geometry& geometry, TileKind kind) {
  const unsigned first = kind == TileKind::memory ? 1U : geometry.memory_rows + 1U;
  const unsigned last = kind == TileKind::memory ? geometry.memory_rows : geometry.rows - 1U;
  return first == last ? fmt::format("row {}", first) : fmt::format("rows {} to {}", first, last);
}

class WorkloadReader {
 public:
  explicit WorkloadReader(JsonField root) : workload_{.root = std::move(root)} {}

  Workload read() && {
    const JsonField root = workload_.root;
    version_ = read_version(root);
    allow_fields(root, {"version", "description", "board", "graph", "clock_mhz", "iterations", "event_trace",
                        "trace_port", "ports", "buffers", "kernels", "edges", "faults"});
    read_settings(root);
    for (const JsonField& field : list_in(root, "ports")) read_port(field);
    for (const JsonField& field : list_in(root, "buffers")) read_buffer(field);
    for (const JsonField& field : list_in(root, "kernels")) read_kernel(field);
    for (const JsonField& field : list_in(root, "edges")) read_edge(field);
    for (std::size_t index = 0; index < workload_.kernels.size(); ++index) read_order({NodeKind::kernel, index});
    for (const JsonField& field : list_in(root, "faults")) read_fault(field);
    std::ranges::stable_sort(workload_.faults, {}, &Fault::cycle);
    return std::move(workload_);
  }

 private:
  [[nodiscard]] const Geometry& geometry() const { return workload_.board->geometry; }
  [[nodiscard]] std::string_view board_name() const { return workload_.board->name; }

  void read_settings(const JsonField& root) {
    if (const auto description = root.find("description")) static_cast<void>(description->as_string());
    workload_.board = &read_board(root["board"]);
    const auto graph = root.find("graph");
    workload_.graph = graph ? read_name(*graph) : "graph";
    workload_.clock = workload_.board->typical_clock;
    if (const auto clock = root.find("clock_mhz")) {
      workload_.clock = Megahertz{clock->as_real()};
      if (!is_plausible_clock(workload_.clock)) clock->fail_expecting("a number from 1 to 100000");
    }
    workload_.iterations = number_or(root, "iterations", 1, 1, most_iterations);
    if (const auto event_trace = root.find("event_trace")) workload_.event_trace = event_trace->as_bool();
    if (const auto port = root.find("trace_port")) {
      workload_.trace_port = read_choice<PortType>(*port);
      if (workload_.trace_port == PortType::plio && geometry().platform != Platform::versal) {
        port->fail(fmt::format("{} has no programmable logic; use 'gmio'", board_name()));
      }
    }
  }

  std::string declare(const JsonField& entry, Node node) {
    const JsonField field = entry["name"];
    const std::string& name = read_name(field);
    if (!nodes_.emplace(name, node).second) field.fail(fmt::format("the name {} is used twice", quote(name)));
    return name;
  }

  [[nodiscard]] Node look_up(const JsonField& field) const {
    const std::string& name = field.as_string();
    if (const auto found = nodes_.find(name); found != nodes_.end()) return found->second;
    const std::vector<std::string> names = keys_of(nodes_);
    field.fail(fmt::format("no port, buffer or kernel is named {}{}", quote(name),
                           names.empty() ? "" : "; " + suggest(name, names)));
  }

  [[nodiscard]] Tile read_tile(const JsonField& field) const {
    const std::vector<JsonField> pair = field.elements();
    if (pair.size() != 2) field.fail_expecting("[column, row]");
    const std::uint64_t column = pair[0].as_unsigned();
    const std::uint64_t row = pair[1].as_unsigned();
    if (column >= geometry().columns || row >= geometry().rows) {
      field.fail(fmt::format("({},{}) is outside the array; {} has columns 0 to {} and rows 0 to {}", column, row,
                             board_name(), geometry().columns - 1, geometry().rows - 1));
    }
    return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
  }

  [[nodiscard]] Tile read_tile(const JsonField& field, TileKind kind) const {
    const Tile tile = read_tile(field);
    if (geometry().kind_of(tile) == kind) return tile;
    if (kind == TileKind::memory && geometry().memory_rows == 0) {
      field.fail(fmt::format("a buffer needs a memory tile, and {} has none", board_name()));
    }
    field.fail(fmt::format("{} is not a {} tile; {} has them in {}", to_string(tile), name_of(kind), board_name(),
                           rows_of(geometry(), kind)));
  }

  void check_port_place(const Port& port) const {
    if (port.type == PortType::plio && geometry().platform == Platform::ryzen_ai) {
      port.place["kind"].fail(fmt::format("{} has no programmable logic; use a gmio", board_name()));
    }
    if (port.type == PortType::plio || geometry().reaches_memory(port.tile.column)) return;
    std::vector<std::string> columns;
    for (unsigned column = 0; column < geometry().columns; ++column) {
      if (geometry().reaches_memory(tile_at(column, 0).column)) columns.push_back(std::to_string(column));
    }
    port.place["column"].fail(fmt::format("column {} has no DMA to memory; on {} a gmio needs one of {}",
                                          port.tile.column.value, board_name(), join(columns, ", ")));
  }

  void read_port(const JsonField& field) {
    allow_fields(field, {"name", "kind", "column", "stream", "channel", "words_per_cycle"});
    Port port{.place = field,
              .name = declare(field, {NodeKind::port, workload_.ports.size()}),
              .type = read_choice<PortType>(field["kind"]),
              .tile = tile_at(static_cast<unsigned>(field["column"].as_unsigned(0, geometry().columns - 1U)), 0)};
    check_port_place(port);
    const bool is_plio = port.type == PortType::plio;
    if (const auto misplaced = field.find(is_plio ? "channel" : "stream")) {
      misplaced->fail("a plio has a 'stream', and a gmio has a 'channel'");
    }
    if (const auto number = field.find(is_plio ? "stream" : "channel")) {
      port.number = static_cast<std::uint8_t>(number->as_unsigned(0, is_plio ? 7 : 1));
    }
    if (const auto rate = field.find("words_per_cycle")) {
      const unsigned most = workload_.board->geometry.traits().words_per_cycle();
      port.share = rate->as_real() / most;
      if (port.share != 0 && !(rate->as_real() >= least_rate && port.share <= 1)) {
        rate->fail_expecting(fmt::format("a number from 1e-9 to {} (a stream is {} wide), or 0 for a dead port", most,
                                         most == 1 ? "one word" : count_of(most, "word")));
      }
    }
    workload_.ports.push_back(std::move(port));
  }

  void read_buffer(const JsonField& field) {
    allow_fields(field, {"name", "tile"});
    Buffer buffer{.place = field,
                  .name = declare(field, {NodeKind::buffer, workload_.buffers.size()}),
                  .tile = read_tile(field["tile"], TileKind::memory)};
    workload_.buffers.push_back(std::move(buffer));
  }

  static std::vector<std::uint32_t> read_timestamps(const JsonField& field) {
    const bool is_list = field.is_list();
    std::vector<std::uint32_t> ids;
    for (const JsonField& element : is_list ? field.elements() : std::vector{field}) {
      const auto id = static_cast<std::uint32_t>(element.as_unsigned(0, UINT32_MAX));
      if (std::ranges::count(ids, id) != 0) element.fail("each id is stamped before and after the work; list it once");
      if (ids.size() == most_timestamps) field.fail_expecting(fmt::format("at most {} ids", most_timestamps));
      ids.push_back(id);
    }
    return ids;
  }

  void read_kernel(const JsonField& field) {
    allow_fields(field, {"name", "tile", "cycles", "timestamps", "bank_conflicts", "order"});
    Kernel kernel{.place = field,
                  .name = declare(field, {NodeKind::kernel, workload_.kernels.size()}),
                  .tile = read_tile(field["tile"], TileKind::core),
                  .cycles = field["cycles"].as_unsigned(1, most_kernel_cycles),
                  .bank_conflicts = number_or(field, "bank_conflicts", 0, 0, most_kernel_cycles)};
    if (const auto timestamps = field.find("timestamps")) kernel.timestamps = read_timestamps(*timestamps);
    const auto other = std::ranges::find(workload_.kernels, kernel.tile, &Kernel::tile);
    if (other != workload_.kernels.end()) {
      field["tile"].fail(fmt::format("{} already runs {}", to_string(kernel.tile), quote(other->name)));
    }
    workload_.kernels.push_back(std::move(kernel));
  }

  static void check_edge(const Edge& edge) {
    const JsonField& field = edge.place;
    const int kernels = int{edge.from.kind == NodeKind::kernel} + int{edge.to.kind == NodeKind::kernel};
    if (edge.via == Via::stream && kernels == 0) field["via"].fail("a stream edge needs a kernel at one end at least");
    if ((edge.via == Via::shared || edge.via == Via::cascade) && kernels != 2) {
      field["via"].fail(fmt::format("a {} edge joins two kernels", name_of(edge.via)));
    }
    if (edge.initial > edge.depth) {
      field["initial"].fail(fmt::format("{} full buffers do not fit a depth of {}", edge.initial, edge.depth));
    }
    if (edge.initial > 0 && edge.to.kind == NodeKind::port) field["initial"].fail("a port holds no buffers");
    if (edge.bank_conflicts > 0 && edge.via != Via::dma) field["bank_conflicts"].fail("only a dma edge has them");
  }

  static void read_fifo(const JsonField& field, Edge& edge) {
    if (edge.via != Via::stream) field.fail("only a stream edge has a FIFO");
    const std::uint64_t iterations = field.as_unsigned(0, UINT32_MAX) / edge.words;
    if (edge.initial > iterations) field.fail(fmt::format("{} full buffers do not fit it", edge.initial));
    edge.is_shallow = iterations == 0;
    edge.depth = static_cast<unsigned>(std::clamp<std::uint64_t>(iterations, 1, most_depth));
  }

  void read_edge(const JsonField& field) {
    allow_fields(field, {"name", "from", "to", "words", "depth", "via", "initial", "bank_conflicts", "fifo_words"});
    Edge edge{.place = field,
              .from = look_up(field["from"]),
              .to = look_up(field["to"]),
              .words = static_cast<std::uint32_t>(field["words"].as_unsigned(1, most_edge_words)),
              .initial = static_cast<unsigned>(number_or(field, "initial", 0, 0, most_depth)),
              .bank_conflicts = static_cast<std::uint32_t>(number_or(field, "bank_conflicts", 0, 0, UINT32_MAX))};
    if (const auto via = field.find("via")) edge.via = read_choice<Via>(*via);
    const std::optional<JsonField> depth = field.find("depth");
    const std::optional<JsonField> fifo = field.find("fifo_words");
    if (fifo) read_fifo(*fifo, edge);
    if (fifo && depth) fifo->fail("it sets the stream's depth, so leave out 'depth'");
    if (depth && edge.via == Via::stream && version_ >= 2) {
      read_fifo(*depth, edge);
    } else if (!fifo) {
      edge.depth = static_cast<unsigned>(number_or(field, "depth", std::max(2U, edge.initial), 1, most_depth));
    }
    check_edge(edge);
    if (const auto name = field.find("name")) {
      const bool is_new = named_edges_.emplace(read_name(*name), workload_.edges.size()).second;
      if (!is_new) name->fail(fmt::format("the name {} is used twice", quote(name->as_string())));
    }
    workload_.edges.push_back(std::move(edge));
  }

  [[nodiscard]] Edge& look_up_edge(const JsonField& field) {
    const std::string& name = field.as_string();
    if (const auto found = named_edges_.find(name); found != named_edges_.end()) return workload_.edges[found->second];
    const std::vector<std::string> names = keys_of(named_edges_);
    field.fail(fmt::format("no edge is named {}; {}", quote(name),
                           names.empty() ? "give the kernel's edges a 'name'" : suggest(name, names)));
  }

  /// An edge from a kernel to itself is listed twice, and read first.
  void read_order(Node kernel) {
    const std::optional<JsonField> order = workload_.kernels[kernel.index].place.find("order");
    if (!order) return;
    unsigned turn = 0;
    for (const JsonField& entry : order->elements()) {
      Edge& edge = look_up_edge(entry);
      if (edge.to == kernel && !edge.to_turn) {
        edge.to_turn = turn++;
      } else if (edge.from == kernel && !edge.from_turn) {
        edge.from_turn = turn++;
      } else {
        entry.fail(
            edge.to == kernel || edge.from == kernel
                ? fmt::format("{} is listed already", quote(entry.as_string()))
                : fmt::format("{} is no edge of {}", quote(entry.as_string()), quote(workload_.name_of(kernel))));
      }
    }
    for (const Edge& edge : workload_.edges) {
      if ((edge.to != kernel || edge.to_turn) && (edge.from != kernel || edge.from_turn)) continue;
      order->fail(fmt::format("the edge from {} to {} is missing; list each of the kernel's edges by its 'name'",
                              quote(workload_.name_of(edge.from)), quote(workload_.name_of(edge.to))));
    }
  }

  void read_fault(const JsonField& field) {
    allow_fields(field, {"cycle", "tile", "event"});
    const Cycles cycle{field["cycle"].as_unsigned(0, last_cycle)};
    const Tile tile = read_tile(field["tile"]);
    const std::string& event = field["event"].as_string();
    try {
      workload_.faults.push_back(make_fault(geometry(), tile, event, cycle));
    } catch (const Error& error) {
      field["event"].fail(error.what());
    }
  }

  Workload workload_;
  std::uint64_t version_ = 1;
  std::map<std::string, Node> nodes_;
  std::map<std::string, std::size_t> named_edges_;
};

}  // namespace

const std::string& Workload::name_of(Node node) const {
  if (node.kind == NodeKind::port) return ports.at(node.index).name;
  return node.kind == NodeKind::buffer ? buffers.at(node.index).name : kernels.at(node.index).name;
}

Tile Workload::tile_of(Node node) const {
  if (node.kind == NodeKind::port) return ports.at(node.index).tile;
  return node.kind == NodeKind::buffer ? buffers.at(node.index).tile : kernels.at(node.index).tile;
}

void Workload::refuse(const Edge& edge, std::string_view field, std::string_view problem) const {
  const std::optional<JsonField> member = edge.place.find(field);
  member.value_or(edge.place)
      .fail(fmt::format("the edge from {} to {} {}", quote(name_of(edge.from)), quote(name_of(edge.to)), problem));
}

Workload read_workload(const SharedSource& source) {
  return WorkloadReader(read_json(source, workload_limit, "a workload")).read();
}

}  // namespace aieutil::sim
