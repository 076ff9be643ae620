#pragma once

// How the generations differ. Code asks for a fact, and never which generation it has. A new generation is a new name
// in `Generation`; the compiler then asks for its row here and in each table that `by_generation` chooses from.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.hpp"

namespace aieutil {

enum class Generation : std::uint8_t { aie, aie_ml, aie2p, aie2ps };
constexpr auto enum_names(Generation /*tag*/) {
  return std::to_array<std::string_view>({"aie", "aie-ml", "aie2p", "aie2ps"});
}
inline constexpr std::array all_generations{Generation::aie, Generation::aie_ml, Generation::aie2p, Generation::aie2ps};
static_assert(all_generations.size() == enum_names(Generation{}).size());

enum class Platform : std::uint8_t { versal, ryzen_ai };
constexpr auto enum_names(Platform /*tag*/) { return std::to_array<std::string_view>({"versal", "ryzen_ai"}); }

/// Chooses among one argument for each generation.
template <typename Row, typename... Rows>
[[nodiscard]] constexpr const Row& by_generation(Generation generation, const Row& first, const Rows&... others) {
  static_assert(1 + sizeof...(Rows) == all_generations.size(), "give one for each generation");
  return *std::array{&first, &others...}.at(static_cast<std::size_t>(generation));
}

/// A value with no default, so that a row which leaves it out does not compile.
template <typename Value>
struct Fact {
  constexpr Fact(Value given) : value(given) {}       // NOLINT(google-explicit-constructor)
  constexpr operator Value() const { return value; }  // NOLINT(google-explicit-constructor)
  Value value;
};

struct Traits {
  /// As AMD writes it, and as the Versal kernel's `hardware_info` does.
  Fact<const char*> title, kernel_name;
  /// Where the column and the row stand in an address.
  Fact<unsigned> column_shift, row_shift;
  Fact<unsigned> core_memory_bytes;
  /// What a port moves in a cycle in which it runs. Descriptors and trace count words of 32 bits all the same.
  Fact<unsigned> stream_word_bytes;
  Fact<bool> has_memory_tiles;
  /// In even rows the memory lies west of the core and the cascade runs west. It turns north at the end of a row.
  /// Otherwise a cascade runs east or south.
  Fact<bool> mirrors_even_rows;
  /// Locks count, and only selected ones raise events. Otherwise a lock is two flags, and has events of its own.
  Fact<bool> has_counting_locks;
  /// A channel takes tasks with a repeat count, can finish on a last word, and tells when its stream stalls it.
  /// Otherwise it is switched on and off.
  Fact<bool> has_dma_tasks;
  Fact<bool> has_dma_fifos;
  /// Of the interface DMA, in bytes and in beats.
  Fact<unsigned> transfer_alignment, longest_burst;
  /// Any slave port of a switch can feed any master port.
  Fact<bool> switch_is_crossbar;
  /// The interface tile's register that gates its whole column. 0 where the clock is handed up from tile to tile.
  Fact<unsigned> column_clock_register;
  /// Sync frames are unreliable, so a traced core tile gives a slot to an event that keeps its time.
  Fact<bool> needs_keep_alive;
  /// Each interface tile has one, whose events are among the tile's.
  Fact<bool> has_microcontrollers;

  /// How many of a descriptor's words a port moves in a cycle.
  [[nodiscard]] constexpr unsigned words_per_cycle() const { return stream_word_bytes / 4; }
  /// The cycles that a port needs to move that many words.
  [[nodiscard]] constexpr std::uint64_t cycles_to_move(std::uint64_t words) const {
    return (words + words_per_cycle() - 1) / words_per_cycle();
  }
};

// clang-format off
inline constexpr Traits aie_traits{
    .title = "AIE", .kernel_name = "aie", .column_shift = 23, .row_shift = 18, .core_memory_bytes = 32 * 1024,
    .stream_word_bytes = 4, .has_memory_tiles = false, .mirrors_even_rows = true, .has_counting_locks = false,
    .has_dma_tasks = false, .has_dma_fifos = true, .transfer_alignment = 16, .longest_burst = 16,
    .switch_is_crossbar = true, .column_clock_register = 0, .needs_keep_alive = true, .has_microcontrollers = false};
inline constexpr Traits aie_ml_traits{
    .title = "AIE-ML", .kernel_name = "aieml", .column_shift = 25, .row_shift = 20, .core_memory_bytes = 64 * 1024,
    .stream_word_bytes = 4, .has_memory_tiles = true, .mirrors_even_rows = false, .has_counting_locks = true,
    .has_dma_tasks = true, .has_dma_fifos = false, .transfer_alignment = 4, .longest_burst = 16,
    .switch_is_crossbar = false, .column_clock_register = 0xFFF20, .needs_keep_alive = false,
    .has_microcontrollers = false};
inline constexpr Traits aie2p_traits{
    .title = "AIE2P", .kernel_name = "aie2p", .column_shift = 25, .row_shift = 20, .core_memory_bytes = 64 * 1024,
    .stream_word_bytes = 4, .has_memory_tiles = true, .mirrors_even_rows = false, .has_counting_locks = true,
    .has_dma_tasks = true, .has_dma_fifos = false, .transfer_alignment = 4, .longest_burst = 32,
    .switch_is_crossbar = false, .column_clock_register = 0xFFF20, .needs_keep_alive = false,
    .has_microcontrollers = false};
inline constexpr Traits aie2ps_traits{
    .title = "AIE2PS", .kernel_name = "aie2ps", .column_shift = 25, .row_shift = 20, .core_memory_bytes = 64 * 1024,
    .stream_word_bytes = 8, .has_memory_tiles = true, .mirrors_even_rows = false, .has_counting_locks = true,
    .has_dma_tasks = true, .has_dma_fifos = false, .transfer_alignment = 4, .longest_burst = 32,
    .switch_is_crossbar = false, .column_clock_register = 0x7FF20, .needs_keep_alive = false,
    .has_microcontrollers = true};
// clang-format on

[[nodiscard]] constexpr const Traits& traits_of(Generation generation) {
  return by_generation(generation, aie_traits, aie_ml_traits, aie2p_traits, aie2ps_traits);
}

/// A generation on a platform, which is what AMD's files and drivers number as `hw_gen`.
struct Family {
  unsigned hw_gen;
  Generation generation;
  Platform platform;
  /// Whether AMD's driver takes the interface tile of a column to have a DMA.
  bool (*has_dma)(unsigned column);
};

/// Null for a number that is not supported.
[[nodiscard]] const Family* find_family(std::uint64_t hw_gen);
/// Null if no such part is made.
[[nodiscard]] const Family* find_family(Generation generation, Platform platform);
/// "generation 40 is not supported; those that are: 1 (AIE), ...".
[[nodiscard]] std::string unsupported_family(std::uint64_t hw_gen);

}  // namespace aieutil
