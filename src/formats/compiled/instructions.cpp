#include "formats/compiled/instructions.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "formats/compiled/addresses.hpp"
#include "formats/trace/word_reader.hpp"

namespace aieutil::compiled {
namespace {

using Words = std::span<const std::uint32_t>;

enum TransactionCode : std::uint8_t {
  write_code = 0,
  block_write_code = 1,
  mask_write_code = 3,
  poll_code = 4,
  busy_poll_code = 7,
  load_code = 8,
  update_register_code = 12,
  /// From here up, an operation's second word is its size.
  wait_code = 0x80,
  patch_code = 0x81,
  read_registers_code = 0x82,
  record_timer_code = 0x83,
};

/// Operations of a fixed length that change no register.
struct IdleOperation {
  std::uint8_t code = 0;
  std::size_t words = 1;
};
constexpr std::array idle_operations{
    IdleOperation{.code = 5},               // Nothing.
    IdleOperation{.code = 6},               // A preemption point.
    IdleOperation{.code = 9, .words = 2},   // The start of a load of program memory.
    IdleOperation{.code = 10, .words = 4},  // Create a scratchpad.
};

/// Where a version keeps the fields of its operations, in words. A mask follows its value, and a block's size in
/// bytes follows its address.
struct TransactionVersion {
  /// Minor and major number, as the header's low half holds them.
  std::uint32_t number = 0;
  std::size_t address = 0;
  std::size_t value = 0;
  std::size_t write_words = 0;
  /// A masked operation ends in its size, which is 28 bytes from mlir-aie and 32 from AMD's driver.
  bool states_sizes = false;
};
constexpr std::array transaction_versions{
    TransactionVersion{.number = 0x0100, .address = 2, .value = 4, .write_words = 6, .states_sizes = true},
    TransactionVersion{.number = 0x0001, .address = 1, .value = 2, .write_words = 3},
};

constexpr std::size_t transaction_header_words = 4;
/// Until May 2024 the stream began with a preamble, whose first word is its length, and an operation's code was its
/// top byte.
constexpr std::array<std::uint32_t, 3> preamble_start{0x00000011, 0x01000405, 0x01000100};
enum EarlyCode : std::uint8_t { early_write = 2, early_wait = 3, early_descriptor = 6 };

constexpr std::uint8_t byte_of(std::uint32_t word, unsigned index) {
  return static_cast<std::uint8_t>(word >> (8 * index));
}

bool has_preamble(Words words) {
  return words.size() >= preamble_start.size() &&
         std::equal(preamble_start.begin(), preamble_start.end(), words.begin());
}

const TransactionVersion* version_of(Words words) {
  if (words.empty() || byte_of(words[0], 3) == 0 || byte_of(words[0], 3) > Geometry::most_rows) return nullptr;
  return find_by(transaction_versions, words[0] & 0xFFFF, &TransactionVersion::number);
}

class InstructionReader {
 public:
  /// `file_offset` is that of the first word; text has none.
  InstructionReader(std::string name, Words words, std::optional<std::uint64_t> file_offset)
      : words_(words), file_offset_(file_offset), result_{.sequence = {.name = std::move(name)}} {}

  InstructionFile read() && {
    if (has_preamble(words_)) {
      result_.geometry = find_board("npu1")->geometry;
      for (advance(word(0)); at_ != words_.size(); ++index_) advance(read_early());
    } else {
      read_transaction();
    }
    return std::move(result_);
  }

 private:
  void read_transaction() {
    const TransactionVersion* version = version_of(words_);
    if (version == nullptr) fail("an instruction stream should begin here, and this is of no known version");
    const Family* family = find_family(byte_of(word(0), 2));
    const std::span<const Board> boards = all_boards();
    const auto board = std::ranges::find_if(boards, [&](const Board& each) {
      return family != nullptr && family->platform == Platform::ryzen_ai &&
             find_family(each.geometry.generation, each.geometry.platform) == family;
    });
    if (board == boards.end()) {
      fail(fmt::format("the transaction is for device generation {}, which is no known Ryzen AI", byte_of(word(0), 2)));
    }
    result_.geometry = board->geometry;
    const std::uint32_t operations = word(2);
    const std::uint32_t stated_bytes = word(3);
    for (advance(transaction_header_words); index_ < operations; ++index_) advance(read_operation(*version));
    if (4 * at_ < stated_bytes) {
      fail(fmt::format("the header's {} end here, but it promises {}; the file is damaged",
                       count_of(operations, "operation"), count_of(stated_bytes, "byte")));
    }
  }

  /// Of the operation being read.
  [[nodiscard]] std::uint32_t word(std::size_t index) const {
    if (at_ + index >= words_.size()) fail("the file ends before its last operation does; copy or build it again");
    return words_[at_ + index];
  }

  [[nodiscard]] std::vector<std::uint32_t> words_between(std::size_t first, std::size_t end) const {
    std::ignore = word(end - 1);
    const Words part = words_.subspan(at_ + first, end - first);
    return {part.begin(), part.end()};
  }

  void advance(std::size_t length) {
    std::ignore = word(length - 1);
    at_ += length;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    if (file_offset_) fail_at(result_.sequence.name, *file_offset_ + 4 * at_, problem);
    throw Error("{}: at word {}: {}", result_.sequence.name, at_, problem);
  }

  [[noreturn]] void fail_unknown(std::uint32_t code) const {
    fail(fmt::format("operation {:#x} is not known; give the design's MLIR instead", code));
  }

  /// The length in words of an operation whose size in bytes is its word `index`.
  [[nodiscard]] std::size_t stated_length(std::size_t index, std::size_t least = 0) const {
    const std::uint32_t bytes = word(index);
    if (bytes % 4 != 0 || bytes / 4 <= index || bytes / 4 < least) {
      fail(fmt::format("an operation cannot be {} bytes long", bytes));
    }
    return bytes / 4;
  }

  [[nodiscard]] RegisterPlace place(std::uint64_t address, std::uint64_t words = 1) const {
    const std::optional<RegisterPlace> found = place_of(result_.geometry, address, words);
    if (!found) fail(fmt::format("instruction {}: {}", index_, outside_array(result_.geometry, address)));
    return *found;
  }

  [[nodiscard]] std::uint64_t tile_address(unsigned column, unsigned row) const {
    if (column >= result_.geometry.columns || row >= result_.geometry.rows) {
      fail(fmt::format("instruction {} is for tile ({},{}), and the array has {} columns and {} rows", index_, column,
                       row, result_.geometry.columns, result_.geometry.rows));
    }
    return result_.geometry.tile_address(PartitionColumn{static_cast<std::uint8_t>(column)}, tile_at(0, row).row);
  }

  void add(Operation operation) {
    result_.sequence.instructions.push_back({.index = index_, .operation = std::move(operation)});
  }

  void add_write(std::uint64_t address, RegisterWrite write) {
    const RegisterPlace first = place(address, write.words.size() + write.unknown_words);
    write.tile = first.tile;
    write.offset = first.offset;
    add(std::move(write));
  }

  void add_patch(std::uint64_t address, std::uint32_t argument, std::uint64_t addend) {
    const auto [tile, offset] = place(address);
    add(AddressPatch{.tile = tile, .offset = offset, .argument = argument, .addend = addend});
  }

  /// `where` holds the column, row and direction; `what` the channel, columns and rows.
  void add_wait(std::uint32_t where, std::uint32_t what) {
    const TokenWait wait{.tile = place(tile_address(byte_of(where, 2), byte_of(where, 1))).tile,
                         .channel = {.direction = byte_of(where, 0) == 0 ? DmaDirection::s2mm : DmaDirection::mm2s,
                                     .number = byte_of(what, 3)},
                         .columns = std::max<std::uint8_t>(byte_of(what, 2), 1),
                         .rows = std::max<std::uint8_t>(byte_of(what, 1), 1)};
    std::ignore = tile_address(wait.tile.column.value + wait.columns - 1U, wait.tile.row.value + wait.rows - 1U);
    const Geometry& geometry = result_.geometry;
    if (wait.channel.number >= dma_of(geometry.generation, geometry.kind_of(wait.tile)).channels) {
      fail(fmt::format("instruction {} waits for {} of tile {}, which has no such channel", index_,
                       to_string(wait.channel), to_string(wait.tile)));
    }
    add(wait);
  }

  // Each of these returns the operation's length.

  std::size_t read_operation(const TransactionVersion& version) {
    const std::uint8_t code = byte_of(word(0), 0);
    switch (code) {
      case write_code: add_write(word(version.address), {.words = {word(version.value)}}); return version.write_words;
      case block_write_code: {
        const std::size_t length = stated_length(version.address + 1);
        add_write(word(version.address), {.words = words_between(version.address + 2, length)});
        return length;
      }
      case mask_write_code:
      case poll_code:
      case busy_poll_code: return read_masked(version, code == mask_write_code);
      case load_code: add(ConfigurationLoad{.id = word(0) >> 16}); return 4;
      case update_register_code: add_write(word(2), {.unknown_words = 1}); return 3;
      default: break;
    }
    if (code >= wait_code) return read_custom(code);
    const auto* idle = std::ranges::find(idle_operations, code, &IdleOperation::code);
    if (idle == idle_operations.end()) fail_unknown(code);
    add(OtherOperation{.code = code, .may_change_registers = false});
    return idle->words;
  }

  std::size_t read_masked(const TransactionVersion& version, bool writes) {
    const std::uint32_t value = word(version.value);
    const std::uint32_t mask = word(version.value + 1);
    if (writes) {
      add_write(word(version.address), {.words = {value}, .mask = mask});
    } else {
      const auto [tile, offset] = place(word(version.address));
      add(RegisterPoll{.tile = tile, .offset = offset, .mask = mask, .value = value});
    }
    return version.states_sizes ? stated_length(version.write_words) : version.write_words + 1;
  }

  std::size_t read_custom(std::uint8_t code) {
    constexpr std::size_t wait_words = 4;
    constexpr std::size_t short_patch_words = 6;
    constexpr std::size_t long_patch_words = 12;
    const std::size_t length = stated_length(1, code == wait_code    ? wait_words
                                                : code == patch_code ? short_patch_words
                                                                     : 0);
    if (code == wait_code) {
      add_wait(word(2), word(3));
    } else if (code != patch_code) {
      add(OtherOperation{.code = code,
                         .may_change_registers = code != read_registers_code && code != record_timer_code});
    } else if (length >= long_patch_words) {
      add_patch(word(6), word(8), std::uint64_t{word(11)} << 32 | word(10));
    } else {
      add_patch(word(2), byte_of(word(3), 0), std::uint64_t{word(5)} << 32 | word(4));
    }
    return length;
  }

  std::size_t read_early() {
    const std::uint32_t head = word(0);
    switch (byte_of(head, 3)) {
      case early_write:
        add_write(tile_address(byte_of(head, 2), byte_of(head, 1)) | word(1), {.words = {word(2)}});
        return 3;
      case early_wait: add_wait(head, word(1)); return 2;
      case early_descriptor: {
        const DmaRegisters& dma = dma_of(result_.geometry.generation, TileKind::interface);
        const std::uint64_t address = tile_address(byte_of(head, 2), 0) + dma.descriptor(head & 0xFU, 0).value;
        add_write(address, {.words = words_between(2, 10)});
        add_patch(address + 4, head >> 4 & 0xFU, word(3));
        return 10;
      }
      default: fail_unknown(byte_of(head, 3));
    }
  }

  Words words_;
  std::optional<std::uint64_t> file_offset_;
  InstructionFile result_;
  std::size_t at_ = 0;
  std::uint32_t index_ = 0;
};

}  // namespace

bool is_instruction_stream(const SharedSource& source) {
  std::array<std::uint32_t, transaction_header_words> head{};
  const Words words = Words(head).first(trace::WordReader(source, false).read(head));
  return has_preamble(words) || version_of(words) != nullptr;
}

InstructionFile read_instructions(const SharedSource& source) {
  if (source->size() > instructions_limit) {
    throw Error("{} has {}; an instruction stream may have {}", source->name(), format_bytes(source->size()),
                format_bytes(instructions_limit));
  }
  constexpr std::size_t words_at_a_time = 1 << 12;
  trace::WordReader reader(source, false);
  std::vector<std::uint32_t> words;
  for (std::size_t got = words_at_a_time; got == words_at_a_time;) {
    const std::size_t held = words.size();
    words.resize(held + words_at_a_time);
    got = reader.read(std::span(words).subspan(held));
    words.resize(held + got);
  }
  const std::string head = source->head(4);
  const bool is_binary = head.size() == 4 && !words.empty() && std::memcmp(head.data(), words.data(), 4) == 0;
  if (is_binary) {
    words.resize(std::min<std::size_t>(words.size(), source->size() / 4));
  } else if (!reader.unreadable().empty()) {
    const trace::UnreadableText& bad = reader.unreadable().front();
    throw Error("{}:{}: expected a 32-bit word in hexadecimal, found {}", source->name(), bad.line, quote(bad.text));
  }
  return InstructionReader(source->name(), words, is_binary ? std::optional<std::uint64_t>(0) : std::nullopt).read();
}

InstructionFile read_instructions(const FileBytes& section) {
  const std::vector<std::uint32_t> words = section.words(0, section.size() / 4);
  return InstructionReader(section.file_name(), words, section.file_offset()).read();
}

}  // namespace aieutil::compiled
