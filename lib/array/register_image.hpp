#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "array/compiled_design.hpp"
#include "array/register_access.hpp"

namespace aieutil {

/// Where a core's program lies in its tile's address space. Data memory begins at offset 0.
constexpr Offset program_memory{0x20000};
constexpr std::uint32_t program_memory_bytes = 16 * 1024;

/// What has been written to an array's registers and memories. The last write wins and nothing has side effects.
/// A word that was never written reads as 0, and so does one that is unknown.
class RegisterImage final : public RegisterAccess {
 public:
  RegisterImage() = default;
  explicit RegisterImage(const compiled::Configuration& configuration);

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) override { return value(tile, offset); }
  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) const { return value(tile, offset); }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override;
  void apply(const compiled::RegisterWrite& write);
  /// The word was written, but with what is not known. Only a write of all its bits makes it known again.
  void mark_unknown(Tile tile, Offset offset);

  [[nodiscard]] std::uint32_t value(Tile tile, Offset offset) const;
  [[nodiscard]] std::uint32_t value(Tile tile, RegisterField place) const {
    return place.field.get(value(tile, place.offset));
  }
  /// Nothing for a word that was never written or is unknown.
  [[nodiscard]] std::optional<std::uint32_t> known(Tile tile, Offset offset) const;
  /// True for an unknown word too.
  [[nodiscard]] bool is_written(Tile tile, Offset offset) const;
  [[nodiscard]] bool is_unknown(Tile tile, Offset offset) const;

  /// Those with any word written, in order.
  [[nodiscard]] std::vector<Tile> tiles() const;
  /// The written words among the `bytes` bytes from `first`, in order.
  [[nodiscard]] std::vector<Offset> written(Tile tile, Offset first, std::uint32_t bytes) const;
  /// A core tile's program from address 0 up to its last known word. Empty if it has none.
  [[nodiscard]] std::vector<std::uint32_t> program(Tile tile) const;
  /// Up to its last written word.
  [[nodiscard]] std::uint32_t program_bytes(Tile tile) const;

 private:
  static constexpr unsigned page_words = 32;
  struct Page {
    std::array<std::uint32_t, page_words> words{};
    // A bit for each word.
    std::uint32_t written = 0;
    std::uint32_t unknown = 0;
  };

  [[nodiscard]] static std::uint64_t key_of(Tile tile, Offset offset);
  [[nodiscard]] static unsigned index_of(Offset offset) { return offset.value / 4 % page_words; }
  [[nodiscard]] const Page* find(Tile tile, Offset offset) const;
  static void store(Page& page, unsigned index, std::uint32_t mask, std::uint32_t value);

  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace aieutil
