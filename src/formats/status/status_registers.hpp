#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "arch/dma.hpp"
#include "array/register_image.hpp"
#include "formats/status/status_file.hpp"

namespace aieutil::status {

/// A number of a status file, in decimal or after "0x". Throws `Error` for anything else.
[[nodiscard]] std::uint32_t number_up_to(std::uint64_t most, std::string_view text);

/// Turns the words of a status file back into the registers that they were read from. Those that it does not give stay
/// unwritten.
class StatusRegisters {
 public:
  explicit StatusRegisters(const Geometry& geometry) : geometry_(geometry) {}

  /// The rows of core tiles in the file that follows are so many less than their absolute rows.
  void begin_file(unsigned core_row_offset);
  /// Throws `Error` for a value that the array cannot have.
  void take(const Statement& statement);
  /// Gives a tile the descriptors of a configuration, unless the file has its own.
  void add_descriptors(Tile tile, const RegisterImage& configuration);

  [[nodiscard]] const RegisterImage& image() const { return image_; }
  /// Each with its name, which only aieutil's files give.
  [[nodiscard]] const std::map<Tile, std::string>& tiles() const { return tiles_; }
  [[nodiscard]] bool is_gated(Tile tile) const { return gated_.contains(tile); }

 private:
  [[nodiscard]] Tile tile() const;
  [[nodiscard]] const DmaRegisters& dma() const { return dma_of(geometry_.generation, kind_); }
  void take_place(const Statement& statement);
  void take_core(const Statement& statement);
  void take_channel(const Statement& statement);
  void take_lock(const Statement& statement);
  void take_events(const Statement& statement);
  void take_descriptor(const Statement& statement);

  Geometry geometry_;
  RegisterImage image_;
  std::map<Tile, std::string> tiles_;
  std::set<Tile> gated_;
  unsigned core_row_offset_ = 0;

  // What the statements are about just now.
  TileKind kind_ = TileKind::core;
  std::optional<unsigned> column_;
  std::optional<Tile> tile_;
  std::optional<DmaChannel> channel_;
  bool channel_has_status_ = false;
  std::optional<std::uint8_t> descriptor_;
  std::map<std::string, std::uint64_t, std::less<>> descriptor_fields_;
};

}  // namespace aieutil::status
