#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "driver/driver.hpp"
#include "sim/model/image.hpp"
#include "sim/workload/workload.hpp"

namespace aieutil::sim {

/// A design in the making: the binary so far, and what is left of each tile.
///
/// What runs out is an error at the edge that asked for it.
class Layout {
 public:
  explicit Layout(const Workload& workload);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const Geometry& geometry() const { return workload_.board->geometry; }
  /// Its writes go into the binary.
  [[nodiscard]] Driver& driver() { return driver_; }
  [[nodiscard]] RegisterAccess& registers() { return recorder_; }
  [[nodiscard]] Binary& binary() { return recorder_.binary; }

  /// Gives the tile a clock, with all that share its clock.
  void ungate(Tile tile);
  [[nodiscard]] bool has_clock(Tile tile) const {
    return tile.row <= recorder_.binary.image.top_rows[tile.column.value];
  }

  /// Each gives the first of what it takes.
  [[nodiscard]] std::uint32_t take_memory(Tile tile, std::uint64_t bytes, const Edge& edge);
  [[nodiscard]] std::uint8_t take_locks(Tile tile, unsigned count, const Edge& edge);
  [[nodiscard]] std::uint8_t take_private_locks(Tile tile, unsigned count);
  [[nodiscard]] DmaChannel take_channel(Tile tile, DmaDirection direction, const Edge& edge);
  [[nodiscard]] SwitchPort take_core_stream(Tile tile, PortRole role, const Edge& edge);
  /// The rest of a tile's memory, up to `bytes`.
  struct Span {
    std::uint32_t address = 0;
    std::uint32_t bytes = 0;
  };
  [[nodiscard]] Span take_spare_memory(Tile tile, std::uint64_t bytes);

  /// False if something else has the SOUTH port of an interface tile.
  [[nodiscard]] bool take_interface_port(TilePort port) { return interface_ports_.insert(port).second; }
  [[nodiscard]] bool has_interface_port(TilePort port) const { return !interface_ports_.contains(port); }

  /// Writes a chain of descriptors, which takes `transfers` iterations' words in one pass, and queues it.
  void start_channel(TileChannel where, std::vector<Descriptor> chain, unsigned transfers, const Edge& edge);

 private:
  struct Recorder final : RegisterAccess {
    Binary binary;
    std::map<std::pair<Tile, Offset>, std::uint32_t> values;

    std::uint32_t read(Tile tile, Offset offset) override { return values[{tile, offset}]; }
    void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override;
  };

  struct Taken {
    std::uint32_t bytes = 0;
    unsigned locks = 0;
    unsigned private_locks = 0;
    /// A memory tile's even and odd channels have half the descriptors each.
    std::array<unsigned, 2> descriptors{};
    std::array<unsigned, 2> channels{};
    std::array<unsigned, 2> core_streams{};
  };

  [[nodiscard]] std::uint8_t take_descriptors(TileChannel where, std::size_t count, const Edge& edge);

  const Workload& workload_;
  Recorder recorder_;
  Driver driver_;
  std::map<Tile, Taken> taken_;
  std::set<TilePort> interface_ports_;
};

}  // namespace aieutil::sim
