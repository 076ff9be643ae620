#pragma once

#include <map>
#include <string>

#include "analysis/design/report.hpp"

namespace aieutil::overview {

/// What the design's files call the things in one of its configurations. An unknown name is empty.
class Names {
 public:
  /// MLIR's layouts are tied to their configurations. All other names are of the one that the run `begins` in.
  Names(const Design& design, std::optional<std::size_t> configuration, bool begins);

  /// Null without MLIR.
  [[nodiscard]] const DeclaredLayout* layout() const { return layout_; }
  [[nodiscard]] std::string of_lock(Tile tile, std::uint8_t lock) const;
  /// The buffer in which a byte of a tile's memory lies.
  [[nodiscard]] std::string of_buffer(Tile tile, std::uint32_t address) const;
  /// The port or buffer that the metadata or the MLIR puts at the end of a flow.
  [[nodiscard]] std::string of_end(const FlowEnd& end, DmaDirection direction) const;
  /// The one object FIFO that leads from a tile to another.
  [[nodiscard]] std::string of_fifo(Tile producer, Tile consumer) const;
  /// With its name and functions.
  [[nodiscard]] Core core(Tile tile) const;
  [[nodiscard]] std::vector<SharedFifo> shared_fifos() const;

 private:
  struct Buffer {
    std::uint64_t end = 0;
    std::string name;
  };

  [[nodiscard]] Tile in_array(Tile own) const;

  /// Null for a configuration that the run does not begin in.
  const Design* design_ = nullptr;
  const DeclaredLayout* layout_ = nullptr;
  std::map<std::pair<Tile, std::uint8_t>, std::string> locks_;
  std::map<std::pair<Tile, std::uint32_t>, Buffer> buffers_;
};

}  // namespace aieutil::overview
