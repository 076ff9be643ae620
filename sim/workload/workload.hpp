#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/geometry.hpp"
#include "arch/stream_switch.hpp"
#include "base/json_field.hpp"
#include "base/source.hpp"
#include "sim/model/fault.hpp"

namespace aieutil::sim {

constexpr std::uint64_t workload_limit = 4 << 20;

enum class Via : std::uint8_t { dma, shared, stream, cascade };
constexpr auto enum_names(Via /*tag*/) {
  return std::to_array<std::string_view>({"dma", "shared", "stream", "cascade"});
}

// Each part keeps its place in the file, so that the compiler's errors can name the field at fault too.

struct Port {
  JsonField place;
  std::string name;
  PortType type = PortType::plio;
  Tile tile;
  /// A PLIO's stream or a GMIO's channel. The compiler picks one if there is none.
  std::optional<std::uint8_t> number;
  /// Of the cycles, those in which it can move words.
  double share = 1;
};

struct Buffer {
  JsonField place;
  std::string name;
  Tile tile;
};

struct Kernel {
  JsonField place;
  std::string name;
  Tile tile;
  std::uint64_t cycles = 0;
  std::uint64_t bank_conflicts = 0;
  std::vector<std::uint32_t> timestamps;
};

enum class NodeKind : std::uint8_t { port, buffer, kernel };

/// An entry of one of the workload's three lists.
struct Node {
  NodeKind kind = NodeKind::port;
  std::size_t index = 0;

  friend constexpr auto operator<=>(const Node&, const Node&) = default;
};

struct Edge {
  JsonField place;
  Node from;
  Node to;
  Via via = Via::dma;
  std::uint32_t words = 0;
  unsigned depth = 2;
  unsigned initial = 0;
  std::uint32_t bank_conflicts = 0;
  /// A stream that holds less than an iteration's words, so that its two ends have to meet.
  bool is_shallow = false;
  /// Its place in the `order` of the kernel at either end, if that has one.
  std::optional<unsigned> from_turn;
  std::optional<unsigned> to_turn;
};

/// A dataflow graph whose every field is valid. Whether it fits the array is for the compiler to find.
struct Workload {
  /// The whole file.
  JsonField root;
  const Board* board = nullptr;
  std::string graph;
  Megahertz clock;
  std::uint64_t iterations = 0;
  bool event_trace = false;
  PortType trace_port = PortType::gmio;
  std::vector<Port> ports;
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<Edge> edges;
  /// In order of time.
  std::vector<Fault> faults;

  [[nodiscard]] const std::string& name_of(Node node) const;
  [[nodiscard]] Tile tile_of(Node node) const;
  /// Fails at that field of the edge, or at the edge if it lacks it: "the edge from 'in' to 'fir' <problem>".
  [[noreturn]] void refuse(const Edge& edge, std::string_view field, std::string_view problem) const;
};

[[nodiscard]] Workload read_workload(const SharedSource& source);

}  // namespace aieutil::sim
