#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/design/mlir_operations.hpp"
#include "formats/design/readers.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// What the values that have been defined so far stand for.
struct MlirValues {
  std::unordered_map<std::string, std::optional<Tile>> tiles;
  std::unordered_map<std::string, std::vector<std::uint32_t>> constants;

  [[nodiscard]] std::optional<Tile> tile(std::string_view token) const;
  /// The tile of its first operand.
  [[nodiscard]] std::optional<Tile> tile_of(const MlirOperation& operation) const;
  [[nodiscard]] std::optional<std::uint32_t> constant(std::string_view token) const;
};

/// Adds what the operation declares, if it is a lock, a buffer, a descriptor, a flow, an object FIFO or a core.
void take_declaration(const MlirOperation& operation, const MlirValues& values, DeclaredLayout& layout);

/// Follows one core's calls through its loops, whether those are still `scf.for` or have become branches.
class CallReader {
 public:
  void take(const MlirOperation& operation, const MlirValues& values);
  /// Fills in the calls and the core's own loop.
  void finish(CoreDesign& core) const;

 private:
  struct Loop {
    /// The label that it branches back to; empty for an `scf.for`, which ends with its brace.
    std::string header;
    std::int64_t depth = 0;
    std::string counter;
    std::optional<std::uint32_t> from, to, step;
    std::size_t first_call = 0;
    std::size_t end_call = 0;
    std::uint64_t locks_before = 0;

    [[nodiscard]] std::optional<std::uint64_t> rounds() const;
  };

  void take_branch(const MlirOperation& operation, const MlirValues& values);
  void open(Loop loop);
  void close();

  std::vector<std::string> calls_;
  std::vector<Loop> open_;
  std::vector<Loop> closed_;
  /// The last operation fell into a block, which is a loop's header if it begins with a comparison.
  std::optional<Loop> entered_;
  std::uint64_t locks_ = 0;
  std::uint64_t own_loop_rounds_ = 0;
};

/// Gathers what each core of one device calls and acquires, and the channel or core at the other end of each lock.
class CoreReader {
 public:
  void take(const MlirOperation& operation, const MlirValues& values);
  [[nodiscard]] bool has_cores() const { return !cores_.empty(); }
  [[nodiscard]] std::vector<CoreDesign> cores(const Geometry& geometry) const;
  [[nodiscard]] std::vector<ChannelName> channel_names() const;

 private:
  struct Channel {
    Tile tile;
    Direction direction = Direction::input;
    std::uint8_t number = 0;

    friend constexpr auto operator<=>(const Channel&, const Channel&) = default;
  };
  struct Core {
    CallReader calls;
    /// Locks by their value's name, and object FIFOs by their symbol.
    std::set<std::string> acquired;
  };
  struct Fifo {
    std::optional<Tile> producer;
    std::optional<Tile> first_consumer;
  };

  void take_in_core(const MlirOperation& operation, const MlirValues& values);
  void take_in_dma(const MlirOperation& operation);
  void take_flow(const MlirOperation& operation, const MlirValues& values);
  void take_host_channel(const MlirOperation& operation, const MlirValues& values);
  [[nodiscard]] CoreDesign core_at(Tile tile, const Geometry& geometry) const;
  [[nodiscard]] std::string name_of_value(const std::string& value) const;
  [[nodiscard]] CoreLink link_of_lock(const std::string& lock, Tile tile) const;
  [[nodiscard]] CoreLink link_of_fifo(const std::string& symbol, Tile tile) const;

  std::map<Tile, Core> cores_;
  std::map<std::string, std::string> symbols_;
  std::map<std::string, Fifo> fifos_;
  std::map<std::string, Channel> releasing_channels_;
  std::map<std::string, std::set<Tile>> releasing_cores_;
  std::map<Channel, std::set<std::string>> buffers_;
  std::map<Channel, std::set<Tile>> peers_;

  /// The core or the DMA program that is being read.
  std::optional<Tile> tile_;
  bool in_core_ = false;
  std::int64_t depth_ = 0;
  std::optional<Channel> channel_;
  std::optional<Channel> packet_source_;
};

}  // namespace aieutil::design
