#include "formats/compiled/cdo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/lists.hpp"

namespace aieutil::compiled {
namespace {

constexpr std::string_view cdo_start{"\4\0\0\0CDO\0", 8};

/// A command that writes registers. Its payload is the address, a mask if it has one, and the value or the block.
struct CdoCommand {
  std::uint16_t code = 0;
  unsigned address_words = 1;
  bool has_mask = false;
  bool is_block = false;

  [[nodiscard]] constexpr unsigned words_before_data() const { return address_words + (has_mask ? 1 : 0); }
};

constexpr std::array cdo_commands{
    CdoCommand{.code = 0x102, .has_mask = true},
    CdoCommand{.code = 0x103},
    CdoCommand{.code = 0x105, .address_words = 2, .is_block = true},
    CdoCommand{.code = 0x107, .address_words = 2, .has_mask = true},
    CdoCommand{.code = 0x108, .address_words = 2},
};

const CdoCommand* find_cdo_command(std::uint32_t code) { return find_by(cdo_commands, code, &CdoCommand::code); }

/// The write of the payload at `at`, with the first `words` of the data that follow.
AddressedWrite payload_write(const FileBytes& cdo, std::uint64_t at, const CdoCommand& command, std::uint64_t words) {
  const std::uint64_t first = cdo.u32(at);
  const std::uint64_t data = at + std::uint64_t{4} * command.words_before_data();
  return {.address = command.address_words == 1 ? first : first << 32 | cdo.u32(at + 4),
          .file_offset = cdo.file_offset() + at,
          .write = {.words = cdo.words(data, words), .mask = command.has_mask ? cdo.u32(data - 4) : UINT32_MAX}};
}

FileBytes cdo_header(const FileBytes& cdo) {
  FileBytes header = cdo.part(0, cdo_header_bytes, "the CDO's header");
  if (!header.view().starts_with(cdo_start)) header.fail(0, "a CDO should begin here; the file is damaged");
  return header;
}

/// Every known file of this form ends by the length of a CDO header before its last block does.
void fill_regrouped_block(const FileBytes& cdo, std::uint64_t data, std::uint32_t words, RegisterWrite& write) {
  if (data + std::uint64_t{4} * words > cdo.size() + cdo_header_bytes) std::ignore = cdo.words(data, words);
  const auto held =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(words, (cdo.size() - std::min(data, cdo.size())) / 4));
  if (held != 0) write.words = cdo.words(data, held);
  write.unknown_words = words - held;
}

}  // namespace

void WordAllowance::spend(std::uint64_t words, const FileBytes& where, std::uint64_t at) {
  if (words > left_) where.fail(at, "the file unpacks to more words than any design has; it is damaged");
  left_ -= words;
}

bool is_cdo(const Source& source) { return source.head(cdo_start.size()) == cdo_start; }

void verify_checksum(const FileBytes& header, std::string_view what) {
  std::uint32_t sum = 0;
  for (const std::uint32_t word : header.words(0, header.size() / 4)) sum += word;
  if (sum != UINT32_MAX) {
    header.fail(0, fmt::format("the checksum of {} is wrong; the file is damaged, so copy or build it again", what));
  }
}

void read_cdo(const FileBytes& cdo, std::vector<AddressedWrite>& writes) {
  const FileBytes header = cdo_header(cdo);
  verify_checksum(header, "the CDO's header");
  const FileBytes commands = cdo.part(cdo_header_bytes, std::uint64_t{4} * header.u32(12), "the list of commands");
  for (std::uint64_t at = 0; at < commands.size();) {
    const std::uint64_t start = at;
    const std::uint32_t code = commands.u16(at);
    std::uint64_t length = commands.u8(at + 2);
    at += 4;
    if (length == 255) {
      length = commands.u32(at);
      at += 4;
    }
    if (!commands.has(at, 4 * length)) std::ignore = commands.part(at, 4 * length, "a command");
    if (const CdoCommand* command = find_cdo_command(code)) {
      const unsigned before = command->words_before_data();
      if (command->is_block ? length < before : length != before + 1) {
        commands.fail(start, fmt::format("command {:#x} cannot have {} words; the file is damaged", code, length));
      }
      if (length > before) writes.push_back(payload_write(commands, at, *command, length - before));
    }
    at += 4 * length;
  }
}

void read_regrouped_cdo(const FileBytes& cdo, std::uint32_t command_bytes, WordAllowance& allowance,
                        std::vector<AddressedWrite>& writes) {
  constexpr Field block_words = bits(0, 16);
  constexpr Field block_is_zero = bit(16);
  const FileBytes commands = cdo.part(cdo_header(cdo).size(), command_bytes, "the list of commands");
  for (std::uint64_t at = 0; at < commands.size();) {
    const CdoCommand* command = commands.u32(at) > 0xFF ? nullptr : find_cdo_command(0x100 | commands.u32(at));
    if (command == nullptr) {
      commands.fail(at, fmt::format("command {:#x} is not known in a regrouped PDI", commands.u32(at)));
    }
    const std::uint32_t count = commands.u32(at + 4);
    at += 8;
    for (std::uint32_t done = 0; done < count; ++done) {
      AddressedWrite next = payload_write(commands, at, *command, command->is_block ? 0 : 1);
      if (command->is_block) {
        const std::uint32_t length = commands.u32(at + 12);
        allowance.spend(block_words.get(length), commands, at);
        if (block_is_zero.is_set(length)) {
          next.write.words.resize(block_words.get(length));
        } else {
          fill_regrouped_block(cdo, cdo_header_bytes + command_bytes + commands.u32(at + 8), block_words.get(length),
                               next.write);
        }
      }
      if (!next.write.words.empty() || next.write.unknown_words != 0) writes.push_back(std::move(next));
      at += std::uint64_t{4} * (command->words_before_data() + (command->is_block ? 2 : 1));
    }
  }
}

}  // namespace aieutil::compiled
