#include "formats/compiled/elf.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"

namespace aieutil::compiled {
namespace {

/// The magic number, then 32 bits and little-endian.
constexpr std::string_view elf32_start{"\177ELF\1\1"};
constexpr std::size_t elf_header_bytes = 52;
constexpr std::uint8_t control_code_abi = 0x45;
constexpr std::uint16_t ai_engine_machine = 264;
/// Longer names are cut, so that a table of them takes time in proportion to its size.
constexpr std::size_t longest_elf_name = 4096;

}  // namespace

ElfKind elf_kind(const Source& source) {
  const FileBytes head(source.name(), source.head(20));
  if (head.size() < 20 || !head.view().starts_with(elf32_start)) return ElfKind::other;
  if (head.u8(7) == control_code_abi) return ElfKind::control;
  // Vitis names no machine.
  return head.u16(18) == ai_engine_machine || head.u16(18) == 0 ? ElfKind::core : ElfKind::other;
}

Elf::Elf(const Source& source) : file_(source, elf_limit, "an ELF file") {
  const FileBytes header = file_.part(0, elf_header_bytes, "the ELF header");
  if (!header.view().starts_with(elf32_start)) header.fail(0, "this is not a 32-bit little-endian ELF file");
  constexpr std::uint64_t row_bytes = 40;
  const std::uint16_t count = header.u16(48);
  if (count == 0) return;
  const FileBytes table = file_.part(header.u32(32), count * row_bytes, "the table of sections");
  const auto content = [&](std::uint64_t row) {
    const bool is_empty = table.u32(row + 4) == 0 || table.u32(row + 4) == ElfSection::no_bytes;
    return is_empty ? file_.part(0, 0, "a section") : file_.part(table.u32(row + 16), table.u32(row + 20), "a section");
  };
  if (header.u16(50) >= count) header.fail(50, fmt::format("there is no section {} of names", header.u16(50)));
  const FileBytes names = content(header.u16(50) * row_bytes);
  sections_.reserve(count);
  for (std::uint64_t row = 0; row < table.size(); row += row_bytes) {
    sections_.push_back({.name = names.size() == 0 ? "" : names.text(table.u32(row), longest_elf_name),
                         .type = table.u32(row + 4),
                         .is_executable = (table.u32(row + 8) & 4U) != 0,
                         .address = table.u32(row + 12),
                         .link = table.u32(row + 24),
                         .info = table.u32(row + 28),
                         .bytes = content(row)});
  }
}

std::uint32_t Elf::flags() const { return file_.u32(36); }

const ElfSection* Elf::section(std::string_view name) const { return find_by(sections_, name, &ElfSection::name); }

std::vector<ElfSegment> Elf::segments() const {
  constexpr std::uint64_t row_bytes = 32;
  constexpr std::uint32_t loaded = 1;
  const FileBytes table = file_.part(file_.u32(28), file_.u16(44) * row_bytes, "the table of segments");
  std::vector<ElfSegment> segments;
  for (std::uint64_t row = 0; row < table.size(); row += row_bytes) {
    if (table.u32(row) != loaded || table.u32(row + 16) == 0) continue;
    segments.push_back({.address = table.u32(row + 12),
                        .is_executable = (table.u32(row + 24) & 1U) != 0,
                        .bytes = file_.part(table.u32(row + 4), table.u32(row + 16), "a segment")});
  }
  return segments;
}

std::vector<ElfSymbol> Elf::symbols() const {
  constexpr std::uint64_t row_bytes = 16;
  const auto found = std::ranges::find(sections_, std::uint32_t{ElfSection::symbols}, &ElfSection::type);
  if (found == sections_.end()) return {};
  const FileBytes& rows = found->bytes;
  if (found->link >= sections_.size()) rows.fail(0, fmt::format("there is no section {} of names", found->link));
  const FileBytes& names = sections_[found->link].bytes;
  std::vector<ElfSymbol> symbols;
  symbols.reserve(rows.size() / row_bytes);
  for (std::uint64_t row = 0; rows.has(row, row_bytes); row += row_bytes) {
    symbols.push_back({.name = names.text(rows.u32(row), longest_elf_name),
                       .value = rows.u32(row + 4),
                       .size = rows.u32(row + 8),
                       .type = static_cast<std::uint8_t>(rows.u8(row + 12) & 0xFU),
                       .is_local = rows.u8(row + 12) >> 4 == 0,
                       .section = rows.u16(row + 14)});
  }
  return symbols;
}

}  // namespace aieutil::compiled
