#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/compiled/file_bytes.hpp"

namespace aieutil::compiled {

constexpr std::uint64_t elf_limit = std::uint64_t{256} << 20;

struct ElfSection {
  enum Type : std::uint32_t { symbols = 2, no_bytes = 8, group = 17 };

  std::string_view name;
  std::uint32_t type = 0;
  bool is_executable = false;
  std::uint32_t address = 0;
  std::uint32_t link = 0;
  std::uint32_t info = 0;
  FileBytes bytes;
};

/// One that is loaded.
struct ElfSegment {
  std::uint32_t address = 0;
  bool is_executable = false;
  FileBytes bytes;
};

struct ElfSymbol {
  enum Type : std::uint8_t { none = 0, object = 1, function = 2 };

  std::string_view name;
  std::uint32_t value = 0;
  std::uint32_t size = 0;
  std::uint8_t type = none;
  bool is_local = false;
  std::uint16_t section = 0;
};

enum class ElfKind : std::uint8_t {
  /// No ELF file, or one for another processor.
  other,
  /// The program of one core.
  core,
  /// Instructions for Ryzen AI's firmware, with or without configurations.
  control,
};

/// From the first bytes.
[[nodiscard]] ElfKind elf_kind(const Source& source);

/// A little-endian ELF32 file. Names point into it, so they last as long as it or any of its bytes.
/// What lies outside the file throws `Error`.
class Elf {
 public:
  explicit Elf(const Source& source);

  /// A core's generation from mlir-aie: 1 AIE, 2 AIE-ML, 3 AIE2P. Vitis leaves 0.
  [[nodiscard]] std::uint32_t flags() const;
  [[nodiscard]] const FileBytes& bytes() const { return file_; }
  [[nodiscard]] const std::vector<ElfSection>& sections() const { return sections_; }
  /// The first of that name, or null.
  [[nodiscard]] const ElfSection* section(std::string_view name) const;
  [[nodiscard]] std::vector<ElfSegment> segments() const;
  /// In the order of their table, so that an index finds one.
  [[nodiscard]] std::vector<ElfSymbol> symbols() const;

 private:
  FileBytes file_;
  std::vector<ElfSection> sections_;
};

}  // namespace aieutil::compiled
