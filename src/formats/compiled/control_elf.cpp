#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/compiled/cdo.hpp"
#include "formats/compiled/elf.hpp"
#include "formats/compiled/instructions.hpp"

namespace aieutil::compiled {
namespace {

constexpr std::string_view pdi_section_prefix = ".pdi.";

/// The kernel in a symbol such as `_Z7add_twoPc`.
std::string_view kernel_in(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::size_t name = std::min(symbol.find_first_not_of("0123456789", 2), symbol.size());
  return symbol.substr(name, parse_unsigned(symbol.substr(2, name - 2)).value_or(symbol.size()));
}

/// "<kernel>:<sequence>", as XRT's users write it, by section. A group's symbol is the sequence, and has the index of
/// its kernel's symbol in place of a section.
std::map<std::size_t, std::string> sequence_names(const Elf& elf, WordAllowance& allowance) {
  const std::vector<ElfSymbol> symbols = elf.symbols();
  std::map<std::size_t, std::string> names;
  for (const ElfSection& group : elf.sections()) {
    if (group.type != ElfSection::group || group.info >= symbols.size()) continue;
    const ElfSymbol& sequence = symbols[group.info];
    if (sequence.section >= symbols.size()) continue;
    const std::string name = fmt::format("{}:{}", kernel_in(symbols[sequence.section].name), sequence.name);
    for (std::uint64_t at = 4; group.bytes.has(at, 4); at += 4) {
      allowance.spend(name.size(), group.bytes, at);
      names.emplace(group.bytes.u32(at), name);
    }
  }
  return names;
}

}  // namespace

ControlElf read_control_elf(const Source& source) {
  const Elf elf(source);
  WordAllowance allowance(source.size());
  ControlElf result;
  // Each sequence has its own copy of every PDI, under the same name.
  std::map<std::uint64_t, std::size_t> configuration_of;
  for (const ElfSection& section : elf.sections()) {
    if (!section.name.starts_with(pdi_section_prefix)) continue;
    const std::optional<std::uint64_t> id = parse_unsigned(section.name.substr(pdi_section_prefix.size()));
    if (!id || !configuration_of.emplace(*id, result.configurations.size()).second) continue;
    const FileWindow pdi = whole_file(source).part(section.bytes.file_offset(), section.bytes.size(), "the PDI");
    result.configurations.push_back(
        {.file = source.name(), .name = fmt::format("PDI {}", *id), .writes = read_pdi(pdi, allowance)});
  }

  const std::map<std::size_t, std::string> names = sequence_names(elf, allowance);
  for (std::size_t index = 0; index < elf.sections().size(); ++index) {
    const ElfSection& section = elf.sections()[index];
    if (section.name != ".ctrltext" && !section.name.starts_with(".ctrltext.")) continue;
    allowance.spend(section.bytes.size() / 4, section.bytes, 0);
    InstructionFile file = read_instructions(section.bytes);
    if (const auto name = names.find(index); name != names.end()) file.sequence.name = name->second;
    for (Instruction& instruction : file.sequence.instructions) {
      auto* load = std::get_if<ConfigurationLoad>(&instruction.operation);
      if (load != nullptr && configuration_of.contains(load->id)) load->configuration = configuration_of.at(load->id);
    }
    result.sequences.push_back(std::move(file));
  }
  if (result.sequences.empty()) {
    throw Error("{} is an ELF file for Ryzen AI, but has no section .ctrltext with instructions", source.name());
  }
  std::stable_partition(result.sequences.begin(), result.sequences.end(),
                        [](const InstructionFile& file) { return file.sequence.name.starts_with("main:"); });
  return result;
}

}  // namespace aieutil::compiled
