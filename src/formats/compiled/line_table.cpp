// DWARF's .debug_line: for each unit a header with the names of its files, then a program whose steps emit the rows.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "array/register_image.hpp"
#include "formats/compiled/core_file.hpp"

namespace aieutil::compiled {
namespace {

constexpr std::size_t most_files_in_a_unit = 1 << 16;
constexpr std::size_t longest_path = 4096;

/// Parts of the paths of the compilers' own headers.
constexpr auto toolchain_folders =
    std::to_array<std::string_view>({"aietools/", "%PROCDIR%", "aie_api/", "llvm-aie/", "lib/clang/"});

class DwarfCursor {
 public:
  explicit DwarfCursor(FileBytes bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] bool at_end() const { return at_ >= bytes_.size(); }
  std::uint8_t u8() { return bytes_.u8(at_++); }
  std::uint16_t u16() { return bytes_.u16(std::exchange(at_, at_ + 2)); }
  std::uint32_t u32() { return bytes_.u32(std::exchange(at_, at_ + 4)); }

  /// Seven bits to a byte, low bits first. A negative number comes in two's complement.
  std::uint64_t leb128(bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint8_t byte = u8();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if ((byte & 0x80U) != 0) continue;
      return is_signed && (byte & 0x40U) != 0 && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
    }
    fail("a number in the line table has more than 64 bits");
  }

  std::string_view text() {
    const std::string_view found = bytes_.text(at_);
    at_ += found.size();
    std::ignore = u8();
    return found.substr(0, longest_path);
  }

  DwarfCursor take(std::uint64_t count, std::string_view what) {
    DwarfCursor part(bytes_.part(at_, count, what));
    at_ += count;
    return part;
  }

  [[noreturn]] void fail(std::string_view problem) const { bytes_.fail(at_, problem); }

 private:
  FileBytes bytes_;
  std::uint64_t at_ = 0;
};

struct SourceFile {
  std::string_view folder;
  std::string_view name;
  bool is_users = true;
};

struct LineRow {
  std::uint64_t address = 0;
  std::uint64_t file = 1;
  std::uint64_t line = 1;
  bool is_statement = false;
};

/// The best row so far for an address.
struct ChosenLine {
  unsigned rank = 0;
  SourceFile file;
  std::uint32_t line = 0;
};
using ChosenLines = std::map<std::uint32_t, ChosenLine>;

class LineUnit {
 public:
  LineUnit(const Elf& elf, DwarfCursor unit, ChosenLines& chosen)
      : elf_(elf), code_(std::move(unit)), chosen_(chosen) {}

  void read() {
    const std::uint16_t version = code_.u16();
    if (version < 2 || version > 5) code_.fail(fmt::format("line tables of DWARF version {} are not known", version));
    may_hold_discarded_ = version > 2;
    if (version == 5) std::ignore = code_.u16();  // The sizes of an address and a segment.
    DwarfCursor header = code_.take(code_.u32(), "the header of a line table");
    address_unit_ = header.u8();
    if (version >= 4) std::ignore = header.u8();  // Operations in an instruction; no compiler of a core numbers them.
    row_.is_statement = starts_as_statement_ = header.u8() != 0;
    line_base_ = static_cast<std::int8_t>(header.u8());
    line_range_ = header.u8();
    first_special_ = header.u8();
    if (line_range_ == 0 || first_special_ == 0) header.fail("a line table's range and first special code cannot be 0");
    for (unsigned code = 1; code < first_special_; ++code) operand_counts_.at(code) = header.u8();
    version == 5 ? read_described_names(header) : read_plain_names(header);
    while (!code_.at_end()) step(code_.u8());
  }

 private:
  enum Code : std::uint8_t {
    extended = 0,
    copy = 1,
    advance_address = 2,
    advance_line = 3,
    set_file = 4,
    negate_statement = 6,
    add_constant = 8,
    add_fixed = 9
  };
  enum ExtendedCode : std::uint8_t { end_sequence = 1, set_address = 2 };

  void add_name(std::vector<SourceFile>& list, std::string_view name, std::uint64_t folder, const DwarfCursor& header) {
    if (list.size() == most_files_in_a_unit) header.fail(fmt::format("a unit may name {} files", list.size()));
    SourceFile file{.name = name};
    const bool has_folder = &list == &files_ && folder < folders_.size();
    if (has_folder && !name.starts_with('/')) file.folder = folders_[folder].name;
    file.is_users =
        (file.folder.empty() || folders_[folder].is_users) &&
        std::ranges::none_of(toolchain_folders, [&](std::string_view part) {
          return name.find(part) != std::string_view::npos || name.ends_with(part.substr(0, part.size() - 1));
        });
    list.push_back(file);
  }

  /// Before version 5 both lists count from 1, and end with an empty name.
  void read_plain_names(DwarfCursor& header) {
    folders_.emplace_back();
    files_.emplace_back();
    for (std::string_view name; !(name = header.text()).empty();) add_name(folders_, name, 0, header);
    for (std::string_view name; !(name = header.text()).empty();) {
      add_name(files_, name, header.leb128(), header);
      std::ignore = header.leb128();  // Its time and its size.
      std::ignore = header.leb128();
    }
  }

  /// In version 5 each list begins with the meaning and the form of each field of its entries.
  void read_described_names(DwarfCursor& header) {
    constexpr std::uint64_t path_field = 1;
    constexpr std::uint64_t folder_field = 2;
    for (std::vector<SourceFile>* list : {&folders_, &files_}) {
      std::vector<std::pair<std::uint64_t, std::uint64_t>> fields(header.u8());
      for (auto& [meaning, form] : fields) {
        meaning = header.leb128();
        form = header.leb128();
      }
      for (std::uint64_t left = header.leb128(); left != 0 && !fields.empty(); --left) {
        FieldValue name;
        FieldValue folder;
        for (const auto& [meaning, form] : fields) {
          const FieldValue value = read_field(header, form);
          if (meaning == path_field) name = value;
          if (meaning == folder_field) folder = value;
        }
        add_name(*list, name.text, folder.number, header);
      }
    }
  }

  struct FieldValue {
    std::string_view text;
    std::uint64_t number = 0;
  };

  FieldValue read_field(DwarfCursor& header, std::uint64_t form) const {
    enum Form : std::uint8_t { data2 = 5, string = 8, data1 = 11, strp = 14, udata = 15, data16 = 30, line_strp = 31 };
    switch (form) {
      case string: return {.text = header.text()};
      case data1: return {.number = header.u8()};
      case data2: return {.number = header.u16()};
      case udata: return {.number = header.leb128()};
      case data16: header.take(16, "a file's checksum"); return {};
      case strp:
      case line_strp: {
        const ElfSection* texts = elf_.section(form == strp ? ".debug_str" : ".debug_line_str");
        if (texts == nullptr) header.fail("a file's name lies in a section that is absent");
        return {.text = texts->bytes.text(header.u32(), longest_path)};
      }
      default: header.fail(fmt::format("the DWARF form {:#x} is not known", form));
    }
  }

  void step(std::uint8_t code) {
    const auto advance = [&](unsigned special) {
      row_.address += std::uint64_t{address_unit_} * ((special - first_special_) / line_range_);
    };
    if (code >= first_special_) {
      advance(code);
      row_.line += static_cast<std::uint64_t>(line_base_ + (code - first_special_) % line_range_);
      return emit();
    }
    switch (code) {
      case extended: return step_extended(code_.take(code_.leb128(), "a step of a line table"));
      case copy: return emit();
      case advance_address: row_.address += address_unit_ * code_.leb128(); return;
      case advance_line: row_.line += code_.leb128(true); return;
      case set_file: row_.file = code_.leb128(); return;
      case negate_statement: row_.is_statement = !row_.is_statement; return;
      case add_constant: return advance(UINT8_MAX);
      case add_fixed: row_.address += code_.u16(); return;
      default:
        for (unsigned operand = 0; operand < operand_counts_.at(code); ++operand) std::ignore = code_.leb128();
    }
  }

  void step_extended(DwarfCursor step) {
    const std::uint8_t code = step.u8();
    if (code == set_address) row_.address = step.u32();
    if (code != end_sequence) return;
    // Chess ends a sequence one byte into its last bundle, so its last row is left to reach the function's end.
    row_ = {.is_statement = starts_as_statement_};
    is_discarded_.reset();
  }

  void emit() {
    // LLVM's linker leaves the rows of a function that it has discarded at address 0, where the start-up code is.
    // Chess, which writes version 2, has real rows there.
    if (!is_discarded_) is_discarded_ = may_hold_discarded_ && row_.address == 0;
    if (*is_discarded_ || row_.address >= program_memory_bytes) return;
    if (row_.file >= files_.size()) code_.fail(fmt::format("a line is in file {}, which the unit lacks", row_.file));
    const SourceFile& file = files_[row_.file];
    const auto line = static_cast<std::uint32_t>(row_.line);
    const unsigned rank = 1 + (line == 0 ? 0 : 1 + (file.is_users ? 2U : 0U) + (row_.is_statement ? 1U : 0U));
    ChosenLine& chosen = chosen_[static_cast<std::uint32_t>(row_.address)];
    if (rank > chosen.rank) chosen = {.rank = rank, .file = file, .line = line};
  }

  const Elf& elf_;
  DwarfCursor code_;
  ChosenLines& chosen_;
  std::uint8_t address_unit_ = 1;
  bool starts_as_statement_ = false;
  bool may_hold_discarded_ = false;
  std::int8_t line_base_ = 0;
  std::uint8_t line_range_ = 1;
  std::uint8_t first_special_ = 1;
  std::array<std::uint8_t, 256> operand_counts_{};
  std::vector<SourceFile> folders_;
  std::vector<SourceFile> files_;
  LineRow row_;
  /// Nothing until the sequence has a row.
  std::optional<bool> is_discarded_;
};

}  // namespace

void read_line_table(const Elf& elf, CoreProgram& program) {
  const ElfSection* section = elf.section(".debug_line");
  if (section == nullptr) return;
  ChosenLines chosen;
  for (DwarfCursor units(section->bytes); !units.at_end();) {
    LineUnit(elf, units.take(units.u32(), "a unit of the line table"), chosen).read();
  }
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> numbers;
  for (const auto& [address, row] : chosen) {
    const auto& [folder, name, is_users] = row.file;
    const auto [known, is_new] = numbers.try_emplace({folder, name}, static_cast<std::uint32_t>(program.files.size()));
    if (is_new) program.files.push_back(folder.empty() ? std::string(name) : fmt::format("{}/{}", folder, name));
    program.lines.push_back({.start = address, .file = known->second, .line = row.line});
  }
}

}  // namespace aieutil::compiled
