#include "formats/compiled/core_file.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "array/register_image.hpp"
#include "model/activity.hpp"

namespace aieutil::compiled {
namespace {

/// A core's memories hold no more than this many functions or buffers of a real program.
constexpr std::size_t most_core_symbols = 2048;
constexpr std::size_t longest_plain_name = 256;

/// Each "S1_" or "T0_" repeats an earlier part of the name, so a few dozen could stand for gigabytes.
bool is_safe_to_demangle(std::string_view symbol) {
  constexpr std::size_t most_repeats = 20;
  std::size_t repeats = 0;
  for (std::size_t at = 0; at + 2 < symbol.size(); ++at) {
    if (symbol[at] != 'S' && symbol[at] != 'T') continue;
    const std::size_t end = symbol.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at + 1);
    // "S_" is the name's first part, which holds no other.
    if (end < symbol.size() && symbol[end] == '_' && end <= at + 3 && symbol.substr(at, 2) != "S_") ++repeats;
  }
  return repeats <= most_repeats;
}

/// "void ns::fir<16>(int*) const" becomes "ns::fir<16>".
std::string_view without_signature(std::string_view name) {
  if (name.ends_with(") const")) name.remove_suffix(6);
  if (!name.ends_with(')')) return name;
  int depth = 0;
  std::size_t end = 0;
  for (std::size_t at = name.size(); at-- > 0;) {
    const char letter = name[at];
    if (letter == ')' || (letter == '>' && end != 0)) ++depth;
    if (letter == '(' || (letter == '<' && end != 0)) --depth;
    if (depth != 0) continue;
    if (end == 0) {
      end = at;
      // An operator's name may hold a blank or a bracket of its own.
      if (name.substr(0, end).find("operator") != std::string_view::npos) break;
    } else if (letter == ' ') {
      return name.substr(at + 1, end - at - 1);
    }
  }
  return end == 0 ? name : name.substr(0, end);
}

/// Where a core sees an address of its data space. Four windows follow each other: south, west, north and east.
std::optional<std::pair<Tile, std::uint32_t>> memory_behind(const Geometry& geometry, Tile core,
                                                            std::uint32_t address) {
  const std::uint32_t bytes = geometry.data_memory_bytes(TileKind::core);
  constexpr std::array windows{Side::south, Side::west, Side::north, Side::east};
  const std::uint32_t window = address / bytes - 4;
  const auto tile = window < windows.size() ? status::memory_beside(geometry, core, windows.at(window)) : std::nullopt;
  return tile ? std::optional(std::pair(*tile, address % bytes)) : std::nullopt;
}

}  // namespace

std::string plain_name(std::string_view symbol) {
  std::string name(symbol);
  if (symbol.starts_with("_Z") && is_safe_to_demangle(symbol)) {
    const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    if (text) name = without_signature(text.get());
  }
  return name.size() <= longest_plain_name ? name : name.substr(0, longest_plain_name) + "...";
}

CoreProgram read_core_program(const Elf& elf) {
  // Labels and aliases have no size.
  std::map<std::uint32_t, ElfSymbol> functions;
  for (const ElfSymbol& symbol : elf.symbols()) {
    if (symbol.type == ElfSymbol::function && symbol.size != 0 && symbol.value < program_memory_bytes)
      functions.try_emplace(symbol.value, symbol);
  }
  if (functions.size() > most_core_symbols) {
    elf.bytes().fail(
        0, fmt::format("a core's program may have {} functions, not {}", most_core_symbols, functions.size()));
  }
  CoreProgram program{.source = elf.bytes().file_name()};
  program.functions.reserve(functions.size());
  for (const auto& [start, symbol] : functions) {
    program.functions.push_back({.name = plain_name(symbol.name), .start = start, .size = symbol.size});
  }
  read_line_table(elf, program);
  return program;
}

std::vector<std::uint32_t> code_of(const Elf& elf) {
  std::vector<std::uint32_t> words;
  std::uint64_t total = 0;
  for (const ElfSegment& segment : elf.segments()) {
    if (!segment.is_executable) continue;
    const std::uint64_t end = segment.address + segment.bytes.size();
    if (std::max(end, total += segment.bytes.size()) > program_memory_bytes) {
      segment.bytes.fail(0,
                         fmt::format("the code does not fit the {} bytes of a core's program", program_memory_bytes));
    }
    words.resize(std::max<std::size_t>(words.size(), (end + 3) / 4));
    for (std::uint32_t at = segment.address; at < end; ++at) {
      words[at / 4] |= std::uint32_t{segment.bytes.u8(at - segment.address)} << (8 * (at % 4));
    }
  }
  return words;
}

std::vector<BufferName> buffers_of(const Elf& elf, const Geometry& geometry, Tile core) {
  std::vector<BufferName> buffers;
  for (const ElfSymbol& symbol : elf.symbols()) {
    const bool is_data = symbol.type == ElfSymbol::none || symbol.type == ElfSymbol::object;
    // The stack's bounds and the C++ library's variables begin with an underscore.
    if (!is_data || symbol.is_local || symbol.name.empty() || symbol.name.starts_with('_')) continue;
    const auto memory = memory_behind(geometry, core, symbol.value);
    if (!memory || buffers.size() == most_core_symbols) continue;
    buffers.push_back({.tile = memory->first,
                       .address = memory->second,
                       .name = plain_name(symbol.name),
                       .bytes = symbol.size == 0 ? std::nullopt : std::optional(symbol.size)});
  }
  return buffers;
}

}  // namespace aieutil::compiled
