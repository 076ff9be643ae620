#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/design.hpp"
#include "model/routes.hpp"

namespace aieutil::diagnosis {

enum class StageKind : std::uint8_t { kernel, buffer, input, output };
constexpr auto enum_names(StageKind /*tag*/) {
  return std::to_array<std::string_view>({"kernel", "buffer", "input", "output"});
}

/// Something that data passes through.
struct Stage {
  StageKind kind = StageKind::kernel;
  /// The design's name, or one made of its place: "core(1,2)".
  std::string name;
  Tile tile;
  /// Ports only: the SOUTH port of the tile's switch.
  SwitchPort stream;

  [[nodiscard]] bool is_port() const { return kind == StageKind::input || kind == StageKind::output; }
};

/// "kernel fir (10,3)", "input port in (10,0)".
[[nodiscard]] std::string to_string(const Stage& stage);
/// The name of a core that the design may not know.
[[nodiscard]] std::string kernel_name(const Design& design, Tile tile);

/// The four tiles beside one. A step off the array's edge wraps to a tile that no array has.
[[nodiscard]] std::array<Tile, 4> tiles_around(Tile tile);

/// A port that the design does not name: "input3(10,0)".
[[nodiscard]] Stage unnamed_port(TilePort end);
/// The design's ports, or for a design without metadata those that the switches show.
[[nodiscard]] std::vector<Stage> port_stages(const Design& design, const status::Routes& routes);

/// A position in `Dataflow::stages`.
using StageIndex = std::size_t;

struct Link {
  StageIndex from = 0;
  StageIndex to = 0;
  status::Connection stream;
};

/// The stages of a design and the streams between them. It lacks the shared buffers and cascades, as `Routes` does.
class Dataflow {
 public:
  /// `cores` are those seen at work, which the design need not name.
  Dataflow(const Design& design, const status::Routes& routes, const std::set<Tile>& cores);

  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  [[nodiscard]] const Stage& operator[](StageIndex index) const { return stages_.at(index); }
  [[nodiscard]] const std::vector<Link>& links_from(StageIndex index) const { return outgoing_.at(index); }
  [[nodiscard]] const std::vector<Link>& links_to(StageIndex index) const { return incoming_.at(index); }

  [[nodiscard]] std::optional<StageIndex> kernel_at(Tile tile) const;
  /// The stage that an end of a stream belongs to.
  [[nodiscard]] std::optional<StageIndex> owner_of(TilePort end) const;
  /// The kernels on the four tiles around one, with which it can share a buffer or a cascade.
  [[nodiscard]] std::vector<StageIndex> neighbours_of(StageIndex kernel) const;

 private:
  StageIndex add(Stage stage);
  StageIndex claim(const Design& design, TilePort end);

  std::vector<Stage> stages_;
  std::vector<std::vector<Link>> outgoing_;
  std::vector<std::vector<Link>> incoming_;
  std::map<Tile, StageIndex> kernels_;
  std::map<Tile, StageIndex> unnamed_buffers_;
  std::map<TilePort, StageIndex> owners_;
};

}  // namespace aieutil::diagnosis
