#include "boards/transaction.hpp"

#include <array>
#include <cstddef>

#include "base/error.hpp"

namespace aieutil::boards {
namespace {

// The records have no padding of the compiler's, so that a file's bytes are the same every time.
struct TransactionHeader {
  std::uint8_t major = 0, minor = 1, generation, rows, columns, memory_rows;
  std::uint16_t unused = 0;
  std::uint32_t operations, bytes;
};
static_assert(sizeof(TransactionHeader) == 16 && offsetof(TransactionHeader, operations) == 8);

struct WriteOperation {
  std::uint64_t code = 0;
  std::uint64_t address;
  std::uint32_t value, bytes = 24;
};
static_assert(sizeof(WriteOperation) == WriteOperation{}.bytes);

/// With the code 4 it polls.
struct MaskWriteOperation {
  std::uint64_t code = 3;
  std::uint64_t address;
  std::uint32_t value, mask, bytes = 32, unused = 0;
};
static_assert(sizeof(MaskWriteOperation) == MaskWriteOperation{}.bytes && offsetof(MaskWriteOperation, bytes) == 24);

/// Its words follow, and count among its bytes.
struct BlockOperation {
  std::uint64_t code = 1;
  std::uint32_t address, bytes;
};
static_assert(sizeof(BlockOperation) == 16);

struct WaitOperation {
  std::uint32_t code = 128, bytes = 16;
  std::uint8_t is_mm2s, row, column;
  std::array<std::uint8_t, 2> unused{};
  std::uint8_t rows, columns, channel;
};
static_assert(sizeof(WaitOperation) == WaitOperation{}.bytes);

/// Puts the address of a kernel argument, plus `addend`, into a descriptor.
struct PatchOperation {
  std::uint32_t code = 129, bytes = 48;
  std::array<std::uint64_t, 2> unused{};
  std::uint64_t address, argument, addend;
};
static_assert(sizeof(PatchOperation) == PatchOperation{}.bytes && offsetof(PatchOperation, address) == 24);

template <typename Record>
std::string_view record_bytes(const Record& record) {
  static_assert(std::has_unique_object_representations_v<Record>);
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

struct OperationEncoder {
  const Geometry& geometry;
  std::string bytes;
  std::uint32_t count = 0;

  void operator()(const compiled::RegisterWrite& write) {
    if (write.mask == UINT32_MAX && write.words.size() > 1) {
      append(BlockOperation{.address = static_cast<std::uint32_t>(address_of(write.tile, write.offset)),
                            .bytes = static_cast<std::uint32_t>(sizeof(BlockOperation) + 4 * write.words.size())});
      for (const std::uint32_t& word : write.words) bytes += record_bytes(word);
      return;
    }
    for (std::size_t word = 0; word < write.words.size(); ++word) {
      const std::uint64_t address = address_of(write.tile, write.offset_of(word));
      if (write.mask == UINT32_MAX) {
        append(WriteOperation{.address = address, .value = write.words[word]});
      } else {
        append(MaskWriteOperation{.address = address, .value = write.words[word], .mask = write.mask});
      }
    }
  }
  void operator()(const compiled::RegisterPoll& poll) {
    append(MaskWriteOperation{
        .code = 4, .address = address_of(poll.tile, poll.offset), .value = poll.value, .mask = poll.mask});
  }
  void operator()(const compiled::TokenWait& wait) {
    append(WaitOperation{.is_mm2s = wait.channel.direction == DmaDirection::mm2s,
                         .row = wait.tile.row.value,
                         .column = wait.tile.column.value,
                         .rows = wait.rows,
                         .columns = wait.columns,
                         .channel = wait.channel.number});
  }
  void operator()(const compiled::AddressPatch& patch) {
    append(PatchOperation{
        .address = address_of(patch.tile, patch.offset), .argument = patch.argument, .addend = patch.addend});
  }
  [[noreturn]] void operator()(const compiled::ConfigurationLoad& /*load*/) const {
    throw Error(
        "the design's instructions load a configuration, which would wipe the trace; give the xclbin and the "
        "instruction file of a build that is not a full ELF");
  }
  [[noreturn]] void operator()(const compiled::OtherOperation& other) const {
    throw Error(
        "the design's instructions have an operation {:#x}, which cannot be copied; give the xclbin alone, and "
        "run the transaction as a call of its own",
        other.code);
  }

  [[nodiscard]] std::uint64_t address_of(Tile tile, Offset offset) const {
    return geometry.tile_address(PartitionColumn{tile.column.value}, tile.row) + offset.value;
  }
  void append(const auto& operation) {
    bytes += record_bytes(operation);
    ++count;
  }
};

}  // namespace

std::string transaction_bytes(const Geometry& geometry, std::uint8_t columns,
                              std::span<const compiled::Operation> operations) {
  if (geometry.platform != Platform::ryzen_ai) {
    throw Error("only Ryzen AI runs transaction files; choose --board npu1 or npu2");
  }
  OperationEncoder encoder{geometry};
  for (const compiled::Operation& operation : operations) std::visit(encoder, operation);
  const TransactionHeader header{.generation = static_cast<std::uint8_t>(geometry.family().hw_gen),
                                 .rows = geometry.rows,
                                 .columns = columns,
                                 .memory_rows = geometry.memory_rows,
                                 .operations = encoder.count,
                                 .bytes = static_cast<std::uint32_t>(sizeof(TransactionHeader) + encoder.bytes.size())};
  return std::string(record_bytes(header)) + encoder.bytes;
}

}  // namespace aieutil::boards
