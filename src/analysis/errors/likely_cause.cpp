#include <array>

#include "analysis/errors/error_row.hpp"

namespace aieutil::errors {
namespace {

struct Cause {
  /// Part of an event's name or of XRT's name for the error. The first that fits counts.
  std::string_view part;
  std::string_view text;
};

constexpr std::array causes{
    Cause{"DM_ADDRESS_OUT_OF_RANGE",
          "The kernel used a data address outside the memories that its core can reach: a bad pointer or index, or a "
          "stack overflow."},
    Cause{"DM_ACCESS_TO_UNAVAILABLE",
          "The kernel used the memory of a neighbour that is absent, gated or isolated: a bad pointer, or a buffer "
          "placed out of its reach."},
    Cause{"PM_ADDRESS_OUT_OF_RANGE",
          "The core jumped outside its program memory: an overwritten return address, often from a stack overflow."},
    Cause{"PM_REG_ACCESS_FAILURE", "The host touched a core's program memory or registers while the core was running."},
    Cause{"DECOMPRSN",
          "The core fetched something that is no instruction: a wild jump, or a program that was not loaded."},
    Cause{"DECOMPRESSION_UNDERFLOW", "The kernel read more compressed or sparse data than it had loaded."},
    Cause{"SPARSITY_OVERFLOW", "Sparse data had more non-zero values than its format allows."},
    Cause{"POTENTIAL_",
          "XRT saw cores stay in a stall for a while. They may only be waiting for data; 'examine -r bottleneck' "
          "tells who waits for whom."},
    Cause{"LOCK_ACCESS_TO_UNAVAILABLE", "The kernel used a lock of a neighbour that is absent, gated or isolated."},
    Cause{"LOCK", "A lock's count overflowed or underflowed: acquires and releases do not match."},
    Cause{"TLAST",
          "A packet ended in the middle of a 128-bit stream read: its length is not a multiple of four words."},
    Cause{"CONTROL_PKT", "A control packet had bad parity, a wrong length, or an address that the tile refused."},
    Cause{"STREAM_PKT",
          "A packet header had bad parity: plain data reached a packet-switched port, often after a missing TLAST."},
    Cause{"STREAM_SWITCH", "A stream switch port saw bad parity: a malformed packet header, or a hardware fault."},
    Cause{"ECC", "Memory had an error that ECC could not correct: it was read before it was written, or is faulty."},
    Cause{"PARITY", "Memory had bad parity: it was read before it was written, or is faulty."},
    Cause{"DMA", "A DMA channel ran an invalid descriptor, or one whose address or lock is out of its reach."},
    Cause{"NSU",
          "An interface DMA used a bus address that nothing answers, or that refused it: check the buffer's "
          "address and length."},
    Cause{"UNSECURE", "A non-secure access reached an interface tile that is in secure mode."},
    Cause{"AXI_MM",
          "The host made an access that the tile refused: a gated tile, an unmapped address or a partial word."},
    Cause{"PROCESSOR_BUS", "The kernel used the processor bus while it was off, or at an address that it refused."},
    Cause{"SATURAT", "A fixed-point result was clipped to its type's range."},
    Cause{"FP", "A floating-point operation overflowed, underflowed, divided by zero or had no valid result."},
    Cause{"IO_PAGE_FAULT",
          "The NPU used a host address that is not mapped for it: a buffer that is too small, was freed early, or was "
          "passed as the wrong argument."},
    Cause{"TIMEOUT",
          "A command did not finish in time: look at the errors before it, or for a deadlock with "
          "'examine -r bottleneck'."},
    Cause{"FIREWALL_TRIP",
          "A programmable-logic block broke the AXI protocol or did not answer; the card needs a reset."},
    Cause{"TEMP_HIGH", "The board is too hot; check its cooling."},
    Cause{"AIE_ACCESS",
          "A core used an address outside the memory that it can reach: a bad pointer or a stack overflow."},
    Cause{"AIE_STREAM", "A stream carried a malformed packet."},
    Cause{"AIE_BUS", "An access over the memory-mapped bus was refused."},
    Cause{"AIE_INSTRUCTION", "A core fetched something that it could not decode."},
};

std::string_view cause_by_name(std::string_view name) {
  for (const Cause& cause : causes) {
    if (name.find(cause.part) != std::string_view::npos) return cause.text;
  }
  return "";
}

}  // namespace

std::string_view likely_cause(const ErrorRow& row) {
  // These are the causes of fatal errors. Another event may have a like name.
  const bool by_event = row.record.event_name && (row.record.category || !row.record.event);
  const std::string_view cause = by_event ? cause_by_name(*row.record.event_name) : "";
  return cause.empty() ? cause_by_name(number_name(row.code)) : cause;
}

}  // namespace aieutil::errors
