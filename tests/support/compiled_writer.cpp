#include "support/compiled_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/packed_bytes.hpp"

namespace aieutil::testing {
namespace {

using WordList = std::vector<std::uint32_t>;

std::string bytes_of_words(std::span<const std::uint32_t> words) {
  std::string bytes;
  for (const std::uint32_t word : words) bytes += packed(4, {word});
  return bytes;
}

void extend(WordList& words, const WordList& more) { words.insert(words.end(), more.begin(), more.end()); }

std::uint32_t size32(std::size_t size) { return static_cast<std::uint32_t>(size); }

/// Padded to `count` words, of which the last is the checksum.
std::string with_checksum(WordList words, std::size_t count) {
  words.resize(count - 1);
  words.push_back(~std::accumulate(words.begin(), words.end(), 0U));
  return bytes_of_words(words);
}

std::uint32_t file_address(const Geometry& geometry, Tile tile, Offset offset) {
  return size32(geometry.tile_address(PartitionColumn{tile.column.value}, tile.row) + offset.value);
}

std::string cdo_header_of(std::size_t words) { return with_checksum({4, 0x4F4443, 0x200, size32(words)}, 5); }

/// One image for each of `images`, each with one partition. Only the last is the AI Engine's.
std::string pdi_around(const std::vector<std::string>& images, bool can_boot, std::uint32_t regrouped_commands) {
  std::string start = packed(4, {0xDD, 0x11223344, 0x55667788, 0x99AABBCC});
  if (can_boot) {
    start += packed(4, {0xAA995566});
    start.resize(0xC4);
    start += packed(4, {0xC8});
  }
  const std::uint32_t count = size32(images.size());
  const std::uint32_t first_image = size32(start.size() / 4) + 32;
  const std::uint32_t first_partition = first_image + 16 * count;
  std::string image_headers;
  std::string partition_headers;
  std::string data;
  for (std::uint32_t index = 0; index < count; ++index) {
    const bool is_aie = index + 1 == count;
    // The names are "aie_image" and "pl".
    image_headers +=
        with_checksum(is_aie ? WordList{first_partition + 32 * index, 1, 0, 0, 0x5F656961, 0x67616D69, 0x65}
                             : WordList{first_partition + 32 * index, 1, 0, 0, 0x6C70},
                      16);
    const std::uint32_t words = size32(images[index].size() / 4);
    WordList header{words, words, words, is_aie ? 0 : first_partition + 32 * (index + 1)};
    header.resize(30);
    header[8] = first_partition + 32 * count + size32(data.size() / 4);
    header[9] = 0x02000006;
    header[28] = regrouped_commands != 0 ? 1 : 0;
    header[29] = regrouped_commands;
    partition_headers += with_checksum(header, 32);
    data += images[index];
  }
  return start + with_checksum({0x40000, count, first_image, count, first_partition}, 32) + image_headers +
         partition_headers + data;
}

/// The words of one operation of a transaction.
struct OperationWriter {
  const Geometry& geometry;
  bool is_wide;

  [[nodiscard]] WordList masked(std::uint32_t code, std::uint32_t address, std::uint32_t value,
                                std::uint32_t mask) const {
    return is_wide ? WordList{code, 0, address, 0, value, mask, 28} : WordList{code, address, value, mask};
  }
  WordList operator()(const compiled::RegisterWrite& write) const {
    const std::uint32_t address = file_address(geometry, write.tile, write.offset);
    if (write.unknown_words != 0) return {12, 0, address};
    if (write.mask != UINT32_MAX) return masked(3, address, write.words.at(0), write.mask);
    if (write.words.size() == 1) {
      return is_wide ? WordList{0, 0, address, 0, write.words[0], 24} : WordList{0, address, write.words[0]};
    }
    const std::uint32_t bytes = size32(4 * write.words.size());
    WordList words = is_wide ? WordList{1, 0, address, 16 + bytes} : WordList{1, address, 12 + bytes};
    extend(words, write.words);
    return words;
  }
  WordList operator()(const compiled::RegisterPoll& poll) const {
    return masked(4, file_address(geometry, poll.tile, poll.offset), poll.value, poll.mask);
  }
  WordList operator()(const compiled::TokenWait& wait) const {
    const unsigned sends = wait.channel.direction == DmaDirection::mm2s ? 1 : 0;
    return {0x80, 16, unsigned{wait.tile.column.value} << 16 | unsigned{wait.tile.row.value} << 8 | sends,
            unsigned{wait.channel.number} << 24 | unsigned{wait.columns} << 16 | unsigned{wait.rows} << 8};
  }
  WordList operator()(const compiled::AddressPatch& patch) const {
    const std::uint32_t address = file_address(geometry, patch.tile, patch.offset);
    return is_wide ? WordList{0x81, 48, 0, 0, 0, 0, address, 0, patch.argument, 0, size32(patch.addend), 0}
                   : WordList{0x81, 24, address, patch.argument, size32(patch.addend), 0};
  }
  WordList operator()(const compiled::ConfigurationLoad& load) const { return {load.id << 16 | 8, 0, 0, 0}; }
  WordList operator()(const compiled::OtherOperation& other) const {
    return other.code >= 0x80 ? WordList{other.code, 8} : WordList{other.code};
  }
};

/// A block write must be an interface descriptor, followed by its patch.
WordList early_words(const Geometry& geometry, const compiled::InstructionSequence& sequence) {
  WordList words{0x11, 0x01000405, 0x01000100};
  words.resize(17);
  for (std::size_t at = 0; at < sequence.instructions.size(); ++at) {
    const compiled::Operation& operation = sequence.instructions[at].operation;
    if (const auto* wait = std::get_if<compiled::TokenWait>(&operation)) {
      const WordList later = OperationWriter{.geometry = geometry, .is_wide = false}(*wait);
      extend(words, {3U << 24 | later[2], later[3]});
      continue;
    }
    const auto& write = std::get<compiled::RegisterWrite>(operation);
    const unsigned column = unsigned{write.tile.column.value} << 16;
    if (write.words.size() == 1) {
      extend(words, {2U << 24 | column | unsigned{write.tile.row.value} << 8, write.offset.value, write.words[0]});
      continue;
    }
    const auto& patch = std::get<compiled::AddressPatch>(sequence.instructions.at(++at).operation);
    extend(words, {6U << 24 | column | 1U << 8 | patch.argument << 4 | (write.offset.value >> 5 & 0xF), 0});
    extend(words, write.words);
  }
  return words;
}

struct WrittenSection {
  std::string name;
  std::uint32_t type = 1;
  std::string bytes;
  std::uint32_t link = 0;
  std::uint32_t info = 0;
};

/// Sections 1 and 2 of every file that is written here.
class SymbolTable {
 public:
  /// Returns its index.
  std::uint32_t add(const std::string& name, std::uint32_t value, std::uint32_t size, unsigned type, unsigned section) {
    rows_ += packed(4, {names_.size(), value, size}) + packed(1, {0x10 | type, 0}) + packed(2, {section});
    names_ += name + '\0';
    return size32(rows_.size() / 16 - 1);
  }
  [[nodiscard]] std::vector<WrittenSection> sections() const {
    return {{.name = ".strtab", .type = 3, .bytes = names_}, {.name = ".symtab", .type = 2, .bytes = rows_, .link = 1}};
  }

 private:
  std::string rows_ = std::string(16, '\0');
  std::string names_ = std::string(1, '\0');
};

/// A section `.text` is also the one segment.
std::string elf_around(std::vector<WrittenSection> sections, bool is_control, std::uint32_t flags) {
  sections.push_back({.name = ".shstrtab", .type = 3});
  std::string names(1, '\0');
  for (const WrittenSection& section : sections) names += section.name + '\0';
  sections.back().bytes = names;
  constexpr std::uint32_t first_byte = 52 + 32;
  std::string segment(32, '\0');
  std::string body;
  std::string table(40, '\0');
  std::size_t name = 1;
  for (const WrittenSection& section : sections) {
    const std::size_t offset = first_byte + body.size();
    const std::size_t size = section.bytes.size();
    const bool is_code = section.name == ".text";
    if (is_code) segment = packed(4, {1, offset, 0, 0, size, size, 5, 16});
    table += packed(4, {name, section.type, is_code ? 6U : 0U, 0, offset, size, section.link, section.info, 1, 0});
    name += section.name.size() + 1;
    body += section.bytes;
  }
  return packed(1, {0x7F, 'E', 'L', 'F', 1, 1, 1, is_control ? 0x45U : 0U}) + packed(8, {0}) +
         packed(2, {2, is_control ? 1U : 264U}) + packed(4, {1, 0, 52, first_byte + body.size(), flags}) +
         packed(2, {52, 32, 1, 40, sections.size() + 1, sections.size()}) + segment + body + table;
}

}  // namespace

std::string cdo_bytes(const Geometry& geometry, const RegisterWrites& writes) {
  const bool on_versal = geometry.platform == Platform::versal;
  // Versal's files also write to the rest of the chip.
  WordList words = on_versal ? WordList{0x00020103, 0xF642000C, 0xF9E8D7C6} : WordList{0x111};
  for (const compiled::RegisterWrite& write : writes) {
    const bool is_block = write.words.size() != 1;
    const bool is_masked = write.mask != UINT32_MAX;
    WordList payload{file_address(geometry, write.tile, write.offset)};
    if (on_versal || is_block) payload.insert(payload.begin(), on_versal ? 0x200 : 0);
    if (is_masked) payload.push_back(write.mask);
    extend(payload, write.words);
    const std::uint32_t code = is_block ? 0x105 : (on_versal ? 0x108U : 0x103U) - (is_masked ? 1 : 0);
    words.push_back(code | std::min(size32(payload.size()), 255U) << 16);
    if (payload.size() >= 255) words.push_back(size32(payload.size()));
    extend(words, payload);
  }
  return cdo_header_of(words.size()) + bytes_of_words(words);
}

std::string pdi_bytes(const Geometry& geometry, const RegisterWrites& writes) {
  if (geometry.platform != Platform::versal) return pdi_around({cdo_bytes(geometry, writes)}, false, 0);
  return pdi_around({std::string(64, 'x'), cdo_bytes(geometry, writes)}, true, 0);
}

std::string regrouped_pdi_bytes(const Geometry& geometry, const RegisterWrites& writes) {
  WordList commands;
  WordList data;
  for (const compiled::RegisterWrite& write : writes) {
    const std::uint32_t address = file_address(geometry, write.tile, write.offset);
    if (write.mask != UINT32_MAX) {
      extend(commands, {2, 1, address, write.mask, write.words.at(0)});
    } else if (write.words.size() == 1) {
      extend(commands, {3, 1, address, write.words[0]});
    } else if (write.words == WordList(write.words.size())) {
      extend(commands, {5, 1, 0, address, 0, 0x10000 | size32(write.words.size())});
    } else {
      extend(commands, {5, 1, 0, address, size32(4 * data.size()), size32(write.words.size())});
      extend(data, write.words);
    }
  }
  data.resize(data.size() - std::min<std::size_t>(data.size(), 5));
  return pdi_around({cdo_header_of(1) + bytes_of_words(commands) + bytes_of_words(data)}, false,
                    size32(4 * commands.size()));
}

std::string xclbin_bytes(const std::vector<XclbinSection>& sections) {
  std::string head("xclbin2\0", 8);
  head.resize(448);
  head += packed(8, {sections.size()});
  std::string body;
  for (const XclbinSection& section : sections) {
    head += packed(8, {section.kind, 0, 0, 456 + 40 * sections.size() + body.size(), section.bytes.size()});
    body += section.bytes;
  }
  return head + body;
}

XclbinSection partition_section(Partition partition, const std::vector<std::string>& pdis) {
  constexpr std::size_t entries_at = 132;
  std::string head(32, '\0');
  head += packed(4, {partition.width, 0, 1, 128});
  head.resize(120);
  head += packed(4, {pdis.size(), entries_at, partition.first.value});
  std::string images;
  for (const std::string& pdi : pdis) {
    head += std::string(16, '\0') + packed(4, {pdi.size(), entries_at + 96 * pdis.size() + images.size()}) +
            std::string(72, '\0');
    images += pdi;
  }
  return {.kind = 32, .bytes = head + images};
}

std::string xclbin_bytes(const compiled::CompiledDesign& design) {
  std::vector<std::string> pdis;
  pdis.reserve(design.configurations.size());
  for (const compiled::Configuration& configuration : design.configurations) {
    pdis.push_back(pdi_bytes(design.geometry, configuration.writes));
  }
  if (design.geometry.platform == Platform::versal) return xclbin_bytes({{.kind = 18, .bytes = pdis.at(0)}});
  return xclbin_bytes({partition_section(design.partition, pdis)});
}

std::string instruction_bytes(const Geometry& geometry, const compiled::InstructionSequence& sequence,
                              StreamFormat format) {
  if (format == StreamFormat::early) return bytes_of_words(early_words(geometry, sequence));
  const OperationWriter writer{.geometry = geometry, .is_wide = format == StreamFormat::version_0_1};
  WordList words;
  for (const compiled::Instruction& instruction : sequence.instructions) {
    extend(words, std::visit(writer, instruction.operation));
  }
  const unsigned device = geometry == find_board("npu1")->geometry ? 3 : 4;
  return packed(1, {writer.is_wide ? 0U : 1U, writer.is_wide ? 1U : 0U, device, geometry.rows}) +
         packed(1, {geometry.columns, geometry.memory_rows, 0, 0}) +
         packed(4, {sequence.instructions.size(), 16 + 4 * words.size()}) + bytes_of_words(words);
}

std::string hexadecimal_lines(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, 4);
    text += fmt::format("{:08X}\n", word);
  }
  return text;
}

std::string control_elf_bytes(const compiled::CompiledDesign& design) {
  SymbolTable symbols;
  std::vector<WrittenSection> sections(2);
  for (const compiled::InstructionSequence& sequence : design.sequences) {
    for (std::size_t index = 0; index < design.configurations.size(); ++index) {
      sections.push_back({.name = fmt::format(".pdi.{}", index + 1),
                          .bytes = pdi_bytes(design.geometry, design.configurations[index].writes)});
    }
    const std::size_t colon = sequence.name.find(':');
    const bool is_named = colon != std::string::npos;
    sections.push_back(
        {.name = is_named ? fmt::format(".ctrltext.{}", &sequence - design.sequences.data()) : ".ctrltext",
         .bytes = instruction_bytes(design.geometry, sequence)});
    if (!is_named) continue;
    const std::uint32_t kernel =
        symbols.add(fmt::format("_Z{}{}Pc", colon, sequence.name.substr(0, colon)), 0, 0, 2, 0);
    sections.push_back({.name = ".group",
                        .type = 17,
                        .bytes = packed(4, {1, sections.size()}),
                        .info = symbols.add(sequence.name.substr(colon + 1), 0, 0, 1, kernel)});
  }
  std::ranges::copy(symbols.sections(), sections.begin());
  return elf_around(sections, true, 0);
}

std::string core_elf_bytes(std::uint32_t flags, std::span<const std::uint32_t> program,
                           const std::vector<CoreSymbol>& symbols, std::string line_table) {
  SymbolTable table;
  for (const CoreSymbol& symbol : symbols) {
    table.add(symbol.name, symbol.address, symbol.size, symbol.size == 0 ? 0 : 2, symbol.size == 0 ? 0xFFF1 : 3);
  }
  std::vector<WrittenSection> sections = table.sections();
  sections.push_back({.name = ".text", .bytes = bytes_of_words(program)});
  if (!line_table.empty()) sections.push_back({.name = ".debug_line", .bytes = std::move(line_table)});
  return elf_around(sections, false, flags);
}

std::string line_table_bytes(unsigned version, const std::vector<std::pair<std::string, std::string>>& files,
                             const std::vector<CoreLine>& lines) {
  // Special codes begin at 13 and move the line by -5 to 8. Version 5 counts both lists from 0, and the others from 1.
  const unsigned first = version == 5 ? 0 : 1;
  std::string header = packed(1, {1}) + (version >= 4 ? packed(1, {1}) : "") +
                       packed(1, {0, 0xFB, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1});
  if (version == 5) header += packed(1, {1, 1, 8, files.size()});
  for (const auto& [folder, name] : files) header += folder + '\0';
  header += version == 5 ? packed(1, {2, 1, 8, 2, 15, files.size()}) : packed(1, {0});
  for (std::size_t index = 0; index < files.size(); ++index) {
    header += files[index].second + '\0' + packed(1, {first + index}) + (version == 5 ? "" : packed(1, {0, 0}));
  }
  if (version != 5) header += '\0';
  std::string steps = packed(1, {0, 5, 2}) + packed(4, {lines.front().address});
  CoreLine last{.address = lines.front().address, .line = 1};
  for (const CoreLine& row : lines) {
    const std::uint32_t bytes = row.address - last.address;
    const std::uint32_t down = row.line - last.line;
    steps += packed(1, {4, first + row.file});
    if (down + 5 < 14 && bytes <= 16) {
      steps += packed(1, {13 + down + 5 + 14 * bytes});
    } else {
      steps += packed(1, {2, bytes | 0x80, bytes >> 7, 3, down | 0x80, down >> 7 & 0x7F, 1});
    }
    last = row;
  }
  steps += packed(1, {2, 1, 0, 1, 1});
  const std::string unit =
      packed(2, {version}) + (version == 5 ? packed(1, {4, 0}) : "") + packed(4, {header.size()}) + header + steps;
  return packed(4, {unit.size()}) + unit;
}

}  // namespace aieutil::testing
