#include "boards/transaction.hpp"

#include <array>
#include <cstddef>

#include "arch/dma.hpp"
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

struct MaskWriteOperation {
  std::uint64_t code = 3;
  std::uint64_t address;
  std::uint32_t value, mask, bytes = 32, unused = 0;
};
static_assert(sizeof(MaskWriteOperation) == MaskWriteOperation{}.bytes && offsetof(MaskWriteOperation, bytes) == 24);

/// A block write of one interface descriptor.
struct DescriptorOperation {
  std::uint64_t code = 1;
  std::uint32_t address, bytes = 48;
  DescriptorWords words;
};
static_assert(sizeof(DescriptorOperation) == DescriptorOperation{}.bytes && offsetof(DescriptorOperation, words) == 16);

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

}  // namespace

TransactionWriter::TransactionWriter(Geometry geometry, Partition partition)
    : geometry_(geometry), partition_(partition) {
  if (geometry.platform != Platform::ryzen_ai) {
    throw Error("only Ryzen AI runs transaction files; choose --board npu1 or npu2");
  }
}

template <typename Operation>
void TransactionWriter::append(const Operation& operation) {
  operations_ += record_bytes(operation);
  ++count_;
}

std::uint64_t TransactionWriter::address_of(Tile tile, Offset offset) const {
  const std::optional<PartitionColumn> column = partition_.locate(tile.column);
  if (!column || !geometry_.contains(tile)) throw Error("tile {} is not in the design's columns", to_string(tile));
  return geometry_.tile_address(*column, tile.row) + offset.value;
}

void TransactionWriter::write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  if (mask == UINT32_MAX) return append(WriteOperation{.address = address_of(tile, offset), .value = value});
  if (mask != 0) append(MaskWriteOperation{.address = address_of(tile, offset), .value = value & mask, .mask = mask});
}

void TransactionWriter::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor,
                                         std::uint32_t argument) {
  const DmaRegisters& dma = dma_of(geometry_.generation, TileKind::interface);
  Descriptor unplaced = descriptor;
  unplaced.byte_address = 0;
  append(DescriptorOperation{.address = static_cast<std::uint32_t>(address_of(tile, dma.descriptor(index, 0))),
                             .words = encode_descriptor(geometry_.generation, TileKind::interface, unplaced)});
  constexpr unsigned address_word = 1;
  append(PatchOperation{.address = address_of(tile, dma.descriptor(index, address_word)),
                        .argument = argument,
                        .addend = descriptor.byte_address});
}

std::string TransactionWriter::bytes() const {
  const TransactionHeader header{.generation = static_cast<std::uint8_t>(geometry_.family().hw_gen),
                                 .rows = geometry_.rows,
                                 .columns = partition_.width,
                                 .memory_rows = geometry_.memory_rows,
                                 .operations = count_,
                                 .bytes = static_cast<std::uint32_t>(sizeof(TransactionHeader) + operations_.size())};
  return std::string(record_bytes(header)) + operations_;
}

}  // namespace aieutil::boards
