#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/enum_names.hpp"
#include "model/core_program.hpp"

namespace aieutil {

/// As seen from the array (a port), or from a tile (its DMA): input is what flows in.
enum class Direction : std::uint8_t { input, output };
constexpr auto enum_names(Direction /*tag*/) { return std::to_array<std::string_view>({"input", "output"}); }

/// A buffer, or a bare lock, that a core acquires.
struct CoreLink {
  /// Empty if unknown.
  std::string name;
  std::optional<Direction> direction;
  /// The tile's own S2MM channel for an input, or its MM2S channel for an output. Nothing if it has none or the design
  /// does not say.
  std::optional<std::uint8_t> channel;
  /// The tile that feeds an input or drains an output.
  std::optional<Tile> peer;
  /// How many buffers take turns; 0 if unknown.
  unsigned buffers = 0;
};

struct KernelCall {
  std::string name;
  /// How often it runs, relative to the core's other calls. Nothing if a loop's bounds are not constants.
  std::optional<double> weight;

  static void fields(auto& self, auto& field) { field("name", self.name); }
};

/// What a design says of one core's program. A capture keeps only its names.
struct CoreDesign {
  Tile tile;
  /// The core's own function: "core_0_2".
  std::string function;
  /// In the order of the text.
  std::vector<KernelCall> calls;
  std::vector<CoreLink> links;
  /// Of the longest loop that neither calls a kernel nor takes a lock; 0 if there is none.
  std::uint64_t own_loop_rounds = 0;
  /// False where only the machine code is known, so that a call is named by its address: "0x07c0".
  bool calls_have_names = true;
  /// Its program memory, from the compiled design or its ELF file; empty without both.
  std::vector<std::uint32_t> code;
  /// From its ELF file.
  std::optional<CoreProgram> program;

  /// The functions that it calls, each once, in order.
  [[nodiscard]] std::vector<std::string> kernels() const;

  static void fields(auto& self, auto& field) {
    field("tile", self.tile);
    field("function", self.function);
    field("calls", self.calls);
    field("calls_have_names", self.calls_have_names);
    field("program", self.program);
  }
};

/// The object FIFO behind a name that lowering has made: "in" for "in_cons_buff_0" and the ending "_buff_", or for
/// "in_cons_prod_lock_0" and "_prod_lock". Any other name is left as it is.
[[nodiscard]] std::string fifo_name(std::string name, std::string_view ending);

/// mlir-aie puts eight hexadecimal digits before a kernel's name, which differ from build to build.
[[nodiscard]] constexpr std::string_view without_build_hash(std::string_view name) {
  constexpr std::size_t digits = 8;
  return name.find_first_not_of("0123456789abcdef") == digits && name[digits] == '_' ? name.substr(digits + 1) : name;
}

}  // namespace aieutil
