#include "driver/trace_mover.hpp"

#include "arch/packet_header.hpp"

namespace aieutil {
namespace {

constexpr Offset upper_half_of(Offset low) { return Offset{low.value + 4}; }

}  // namespace

std::uint64_t MoverDriver::read_long(Offset low) {
  std::uint64_t upper = access_.read(mover_.base, upper_half_of(low));
  std::uint64_t lower = access_.read(mover_.base, low);
  // A count may have carried between the two reads.
  if (const std::uint64_t again = access_.read(mover_.base, upper_half_of(low)); again != upper) {
    upper = again;
    lower = access_.read(mover_.base, low);
  }
  return upper << 32U | lower;
}

void MoverDriver::write_long(Offset low, std::uint64_t value) {
  access_.write(mover_.base, low, static_cast<std::uint32_t>(value));
  access_.write(mover_.base, upper_half_of(low), static_cast<std::uint32_t>(value >> 32U));
}

void MoverDriver::start(std::uint64_t address, std::uint64_t bytes, bool circular) {
  write_long(MoverRegisters::address, address);
  write_long(MoverRegisters::capacity, bytes / mover_.word_bytes);
  if (mover_.may_circle) access_.write(mover_.base, MoverRegisters::circular, circular ? 1 : 0);
  // Twice, as XRT does, since some movers miss the first.
  access_.write(mover_.base, MoverRegisters::control, 1);
  access_.write(mover_.base, MoverRegisters::control, 1);
}

/// The first version counts in words of 8 bytes, however wide its own are.
std::uint64_t MoverDriver::counted() {
  const std::uint64_t bytes = read_long(MoverRegisters::written) * (writes_in_bursts() ? mover_.word_bytes : 8U);
  return bytes - bytes % trace_packet_bytes;
}

std::uint64_t MoverDriver::arrived() {
  const std::uint64_t bytes = counted();
  return writes_in_bursts() ? bytes - bytes % (std::uint64_t{MoverRegisters::burst_words} * mover_.word_bytes) : bytes;
}

std::uint64_t MoverDriver::stop() {
  // Only from the second version on is the count known to outlast a reset.
  const std::uint64_t before = counted();
  access_.write(mover_.base, MoverRegisters::reset, 1);
  access_.write(mover_.base, MoverRegisters::reset, 0);
  if (is_active()) throw Error("the trace mover at {:#x} does not stop", mover_.base);
  return writes_in_bursts() ? counted() : before;
}

}  // namespace aieutil
