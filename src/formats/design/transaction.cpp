// The instruction stream that sets up an NPU: insts.bin, or insts.txt with the same words in hexadecimal.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/design/readers.hpp"
#include "formats/design/register_replay.hpp"
#include "formats/trace/word_reader.hpp"

namespace aieutil::design {
namespace {

enum TransactionCode : std::uint32_t {
  write_code = 0,
  block_write_code = 1,
  mask_write_code = 3,
  mask_poll_code = 4,
  preempt_code = 6,
  load_pdi_code = 8,
  first_custom_code = 0x80
};

/// Where a version keeps the fields of its operations, in words. A mask follows its value, and a block's size in
/// bytes follows its address.
struct TransactionVersion {
  /// Minor and major number, as the header's low half holds them.
  std::uint32_t number = 0;
  std::size_t address = 0;
  std::size_t value = 0;
  std::size_t write_length = 0;
  /// A masked operation ends in its size, which is 28 bytes from mlir-aie and 32 from AMD's driver.
  bool states_sizes = false;
  bool has_preempt_and_load = false;
};
constexpr std::array transaction_versions{
    TransactionVersion{.number = 0x0100,
                       .address = 2,
                       .value = 4,
                       .write_length = 6,
                       .states_sizes = true,
                       .has_preempt_and_load = true},
    TransactionVersion{.number = 0x0001, .address = 1, .value = 2, .write_length = 3},
};
constexpr std::size_t transaction_header_words = 4;

/// Until May 2024 the stream began with a fixed preamble, and an operation's code was its top byte.
constexpr std::array<std::uint32_t, 3> preamble_start{0x00000011, 0x01000405, 0x01000100};
enum EarlyCode : std::uint32_t { early_write = 2, early_sync = 3, early_descriptor = 6 };

class TransactionReader {
 public:
  explicit TransactionReader(const SharedSource& source) : name_(source->name()), reader_(source, false) {
    read_more(transaction_header_words);
  }

  [[nodiscard]] bool is_early() const {
    return words_.size() >= preamble_start.size() &&
           std::equal(preamble_start.begin(), preamble_start.end(), words_.begin());
  }

  [[nodiscard]] const TransactionVersion* version() const {
    if (words_.empty() || (words_[0] >> 24) == 0 || (words_[0] >> 24) > Geometry::most_rows) return nullptr;
    const auto* found = std::ranges::find(transaction_versions, words_[0] & 0xFFFF, &TransactionVersion::number);
    return found == transaction_versions.end() ? nullptr : found;
  }

  [[nodiscard]] Geometry geometry() const {
    const std::uint32_t generation = is_early() ? 3 : words_[0] >> 16 & 0xFF;
    if (generation != 3 && generation != 4) {
      throw Error("{}: the transaction is for device generation {}; only 3 (npu1) and 4 (npu2) are known", name_,
                  generation);
    }
    return find_board(generation == 3 ? "npu1" : "npu2")->geometry;
  }

  [[nodiscard]] unsigned width() const { return is_early() ? 4 : word(1) & 0xFF; }

  void replay(RegisterReplay& registers) {
    while (read_more(1 << 16)) {
    }
    if (!reader_.unreadable().empty()) {
      const trace::UnreadableText& bad = reader_.unreadable().front();
      throw Error("{}:{}: expected a 32-bit word in hexadecimal, found {}", name_, bad.line, quote(bad.text));
    }
    if (is_early()) {
      for (at_ = words_[0]; at_ != words_.size();) advance(replay_early(registers));
      return;
    }
    const std::uint32_t operations = word(2);
    advance(transaction_header_words);
    for (std::uint32_t done = 0; done < operations; ++done) advance(replay_operation(*version(), registers));
  }

 private:
  bool read_more(std::size_t count) {
    const std::size_t held = words_.size();
    words_.resize(held + count);
    words_.resize(held + reader_.read(std::span(words_).subspan(held)));
    return words_.size() == held + count;
  }

  /// Of the operation being read.
  [[nodiscard]] std::uint32_t word(std::size_t index) const {
    if (at_ + index >= words_.size()) fail("the file ends before its last operation does; copy or build it again");
    return words_[at_ + index];
  }
  void advance(std::size_t length) {
    std::ignore = word(length - 1);
    at_ += length;
  }
  [[noreturn]] void fail(std::string_view problem) const { throw Error("{}: at word {}: {}", name_, at_, problem); }
  [[noreturn]] void fail_unknown(std::uint32_t code) const {
    fail(fmt::format("operation {:#x} is not known; give the design's MLIR instead", code));
  }

  /// The length in words of an operation whose size in bytes is its word `index`.
  [[nodiscard]] std::size_t stated_length(std::size_t index) const {
    const std::uint32_t bytes = word(index);
    if (bytes % 4 != 0 || bytes / 4 <= index) fail(fmt::format("an operation cannot be {} bytes long", bytes));
    return bytes / 4;
  }

  /// Returns the operation's length.
  std::size_t replay_operation(const TransactionVersion& version, RegisterReplay& registers) const {
    const std::uint32_t code = word(0) & 0xFF;
    if (code >= first_custom_code) return stated_length(1);
    if (code == write_code) {
      registers.write(word(version.address), word(version.value));
      return version.write_length;
    }
    if (code == mask_write_code) registers.write(word(version.address), word(version.value), word(version.value + 1));
    if (code == mask_write_code || code == mask_poll_code)
      return version.states_sizes ? stated_length(version.write_length) : version.write_length + 1;
    if (code == block_write_code) {
      const std::size_t length = stated_length(version.address + 1);
      std::uint32_t address = word(version.address);
      for (std::size_t data = version.address + 2; data < length; ++data, address += 4) {
        registers.write(address, word(data));
      }
      return length;
    }
    if (!version.has_preempt_and_load || (code != preempt_code && code != load_pdi_code)) fail_unknown(code);
    return code == preempt_code ? 1 : 4;
  }

  std::size_t replay_early(RegisterReplay& registers) const {
    const std::uint32_t code = word(0) >> 24;
    if (code == early_sync) return 2;
    if (code == early_descriptor) return 10;
    if (code != early_write) fail_unknown(code);
    if (const auto tile = design_tile(word(0) >> 16 & 0xFF, word(0) >> 8 & 0xFF)) {
      registers.write(*tile, Offset{word(1)}, word(2));
    }
    return 3;
  }

  std::string name_;
  trace::WordReader reader_;
  std::vector<std::uint32_t> words_;
  std::size_t at_ = 0;
};

}  // namespace

bool is_transaction(const SharedSource& source) {
  const TransactionReader reader(source);
  return reader.is_early() || reader.version() != nullptr;
}

Design read_transaction(const SharedSource& source, const Site& site) {
  TransactionReader reader(source);
  RegisterReplay registers(reader.geometry());
  Design design = empty_design(*source, registers.geometry(), reader.width(), site);
  reader.replay(registers);
  design.trace_source = design.source;
  design.trace_units = registers.units();
  return design;
}

}  // namespace aieutil::design
