// Ascend's two binary layouts: linear blocks, and rings as they lie in memory or as the runtime saves them.
#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "formats/timestamps/formats.hpp"

namespace aieutil::timestamps {
namespace {

/// Linear blocks have 1 KiB or 1 MiB, and the unused ones hold anything.
constexpr std::size_t block_step = 1024;
constexpr std::uint32_t linear_magic = 0x5AA5BCCD;
constexpr std::uint32_t linear_overflow_mark = 7;
constexpr std::uint16_t ring_magic = 0xAE86;

enum class RecordType : std::uint32_t { timestamp = 6, ring_write_state = 8, ring_read_state = 9, ring_padding = 10 };

struct Framing {
  RecordType type;
  std::uint32_t length;
};

struct LinearHead {
  std::uint32_t size;
  std::uint32_t core;
  std::uint32_t blocks;
  std::uint32_t remaining;
  std::uint32_t magic;
  std::uint32_t mark;
  std::uint64_t write_address;
  Framing meta;
  std::uint16_t launch_blocks;
  /// 0 mixed, 1 AIC, 2 AIV.
  std::uint8_t core_type;
  std::uint8_t mixed;
  std::uint32_t reserved;
};

struct RingHead {
  std::uint32_t size;
  std::uint32_t core;
  std::uint32_t cores;
  std::uint32_t ring_bytes;
  std::uint16_t magic;
  std::uint16_t core_type;
  std::array<std::uint32_t, 9> unused;
};

/// The read state follows the head, and the write state ends the block.
struct RingState {
  Framing framing;
  std::uint64_t offset;
  std::uint64_t records;
};

struct StampValue {
  std::uint32_t id;
  std::uint32_t reserved;
  std::uint64_t cycle;
  std::uint64_t pc;
};

static_assert(sizeof(LinearHead) == 48 && sizeof(RingHead) == 56 && sizeof(RingState) == 24);
constexpr std::size_t ring_overhead = sizeof(RingHead) + 2 * sizeof(RingState);
constexpr std::size_t magic_offset = offsetof(LinearHead, magic);

bool is_linear_block(std::string_view bytes, std::size_t at) {
  return at + sizeof(LinearHead) <= bytes.size() && load_at<std::uint32_t>(bytes, at + magic_offset) == linear_magic;
}

/// The magic is short, so the sizes must agree too.
bool is_ring_block(std::string_view bytes, std::size_t at) {
  if (at + sizeof(RingHead) > bytes.size()) return false;
  const auto head = load_at<RingHead>(bytes, at);
  return head.magic == ring_magic && head.size == std::size_t{head.ring_bytes} + ring_overhead;
}

class DumpReader {
 public:
  DumpReader(std::string_view bytes, LogBuilder& log) : bytes_(bytes), log_(log) {}

  void read() {
    for (std::size_t at = 0; at < bytes_.size();) {
      if (is_linear_block(bytes_, at)) {
        at = read_linear(at);
      } else if (is_ring_block(bytes_, at)) {
        at = read_ring(at);
      } else {
        at += unused_step_;
      }
    }
    name_linear_cores();
  }

 private:
  /// Returns where the records stopped: at `end`, at padding, at damage or at the head of another ring.
  std::size_t read_records(std::size_t at, std::size_t end, std::size_t buffer) {
    while (at < end && !is_ring_block(bytes_, at)) {
      const bool framed = end - at >= sizeof(Framing);
      const Framing framing = framed ? load_at<Framing>(bytes_, at) : Framing{};
      if (framing.type == RecordType::ring_padding) return end;
      if (!framed || framing.length > end - at - sizeof(Framing)) {
        log_.add_damage_at_byte(at, "a record is cut short; the rest of this core's records are lost");
        return end;
      }
      if (framing.type == RecordType::timestamp) read_stamp(at + sizeof(Framing), framing.length, buffer);
      at += sizeof(Framing) + framing.length;
    }
    return at;
  }

  void read_stamp(std::size_t at, std::size_t length, std::size_t buffer) {
    if (length < sizeof(StampValue)) {
      return log_.add_damage_at_byte(at - sizeof(Framing), fmt::format("a stamp of {} bytes, not 24 or 40", length));
    }
    const auto value = load_at<StampValue>(bytes_, at);
    Stamp stamp{.id = value.id, .reserved = value.reserved, .cycle = Cycles{value.cycle}, .pc = value.pc};
    if (length >= sizeof(StampValue) + sizeof(std::uint64_t)) {
      stamp.entry = load_at<std::uint64_t>(bytes_, at + sizeof(StampValue));
      // The lower half is the logical block.
      stamp.reserved >>= 16;
    }
    log_.add_stamp(buffer, stamp);
  }

  std::size_t read_linear(std::size_t at) {
    const auto head = load_at<LinearHead>(bytes_, at);
    if (head.size < sizeof head) {
      log_.add_damage_at_byte(at, fmt::format("a block of {} bytes cannot hold its own head", head.size));
      return at + block_step;
    }
    // One stamp writer has no check for space, so the count of what remains can pass below zero.
    const bool overran = head.remaining > head.size - sizeof head;
    StampBuffer block{.vendor = Vendor::ascend, .overflowed = overran || head.mark == linear_overflow_mark};
    if (!block.overflowed) block.dropped = 0;
    const std::size_t buffer = log_.add_buffer(std::move(block));
    linear_blocks_.emplace_back(buffer, head);
    const std::size_t end = at + head.size - (overran ? 0 : head.remaining);
    if (end > bytes_.size()) log_.add_damage_at_byte(bytes_.size(), "the file ends before its last block's records do");
    const std::size_t whole_stamps_end = overran ? end - (head.size - sizeof head) % linear_stamp_bytes : end;
    read_records(at + sizeof head, std::min(whole_stamps_end, bytes_.size()), buffer);
    unused_step_ = std::min<std::size_t>(head.size, block_step);
    return at + head.size;
  }

  /// The cube cores are numbered after the vector cores, of which Ascend 950 has 72 and the others 50.
  void name_linear_cores() {
    const bool large = std::ranges::any_of(linear_blocks_, [&](const auto& block) {
      const LinearHead& head = block.second;
      return head.core >= 75 || (head.core >= 50 && head.core_type == 2) || bytes_.size() / head.size == 108;
    });
    const std::uint32_t first_cube = large ? 72 : 50;
    for (const auto& [buffer, head] : linear_blocks_) {
      const bool numbered_after = head.core >= first_cube;
      log_.buffer(buffer).core = fmt::format("{}-{}", numbered_after || head.core_type == 1 ? "AIC" : "AIV",
                                             head.core - (numbered_after ? first_cube : 0));
    }
  }

  std::size_t read_ring(std::size_t at) {
    constexpr auto core_types = std::to_array<std::string_view>({"AIC", "AIV", "SIMT"});
    const auto head = load_at<RingHead>(bytes_, at);
    const std::string_view type = head.core_type < core_types.size() ? core_types.at(head.core_type) : "core";
    const std::size_t buffer =
        log_.add_buffer({.vendor = Vendor::ascend, .core = fmt::format("{}-{}", type, head.core)});
    const std::size_t after_head = at + sizeof head;
    const bool in_memory = after_head + sizeof(RingState) <= bytes_.size() &&
                           load_at<Framing>(bytes_, after_head).type == RecordType::ring_read_state;
    if (!in_memory) return read_records(after_head, bytes_.size(), buffer);
    if (head.size > bytes_.size() - at) {
      log_.add_damage_at_byte(at, "the file ends before this ring's write offset, without which it cannot be read");
      return bytes_.size();
    }
    read_unread_part(after_head, head.ring_bytes, buffer);
    unused_step_ = head.size;
    return at + head.size;
  }

  void read_unread_part(std::size_t state_at, std::size_t ring_bytes, std::size_t buffer) {
    const std::size_t ring = state_at + sizeof(RingState);
    const auto read = load_at<RingState>(bytes_, state_at);
    const auto write = load_at<RingState>(bytes_, ring + ring_bytes);
    if (write.framing.type != RecordType::ring_write_state || std::max(read.offset, write.offset) > ring_bytes) {
      return log_.add_damage_at_byte(state_at, "this ring's read or write offset is not inside it");
    }
    const bool wraps = write.offset < read.offset;
    read_records(ring + read.offset, ring + (wraps ? ring_bytes : write.offset), buffer);
    if (wraps) read_records(ring, ring + write.offset, buffer);
    if (read.offset == write.offset && write.records != 0 && !std::exchange(met_drained_ring_, true)) {
      log_.add_finding(FindingKind::note, log_.source() +
                                              ": the host had already drained a ring; its stamps are in the "
                                              "program's output, not in this dump");
    }
  }

  static constexpr std::size_t linear_stamp_bytes = sizeof(Framing) + sizeof(StampValue);

  std::string_view bytes_;
  LogBuilder& log_;
  std::vector<std::pair<std::size_t, LinearHead>> linear_blocks_;
  /// How far to go past a block that no core used.
  std::size_t unused_step_ = block_step;
  bool met_drained_ring_ = false;
};

}  // namespace

bool has_ascend_block(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += block_step) {
    if (is_linear_block(bytes, at) || is_ring_block(bytes, at)) return true;
  }
  return false;
}

void read_ascend_dump(std::string_view bytes, LogBuilder& log) { DumpReader(bytes, log).read(); }

}  // namespace aieutil::timestamps
