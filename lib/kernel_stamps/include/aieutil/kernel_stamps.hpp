// Timestamps for AI Engine kernels. Freestanding C++14: no library, no heap, no constructor to run.
//
//   AIEUTIL_STAMP(id)                    records the id, the cycle and the PC in this core's own buffer
//   AIEUTIL_STAMP_OPEN(buffer, bytes)    makes an output buffer of yours an empty stamp buffer
//   AIEUTIL_STAMP_TO(buffer, id)         records there instead
//
// Without -DAIEUTIL_STAMPS they compile to nothing, their arguments are not evaluated, and there is no buffer.
// -DAIEUTIL_STAMP_BYTES=N sizes the core's own buffer. AIEUTIL_STAMP_CYCLES(), AIEUTIL_STAMP_PC() and
// AIEUTIL_STAMP_POSITION(), if defined, replace what is chosen below for each compiler.
#pragma once

#ifndef AIEUTIL_STAMPS

#define AIEUTIL_STAMP(id) static_cast<void>(sizeof(id))
#define AIEUTIL_STAMP_OPEN(buffer, bytes) static_cast<void>(sizeof(buffer) + sizeof(bytes))
#define AIEUTIL_STAMP_TO(buffer, id) static_cast<void>(sizeof(buffer) + sizeof(id))

#else

#include "stamp_buffer.hpp"

#define AIEUTIL_STAMP(id) ::aieutil::stamps::stamp(&::aieutil::stamps::Core<>::buffer, (id), AIEUTIL_STAMP_PC())
#define AIEUTIL_STAMP_OPEN(buffer, bytes) ::aieutil::stamps::open((buffer), (bytes))
#define AIEUTIL_STAMP_TO(buffer, id) ::aieutil::stamps::stamp((buffer), (id), AIEUTIL_STAMP_PC())

#ifndef AIEUTIL_STAMP_BYTES
#define AIEUTIL_STAMP_BYTES 4096
#endif

namespace aieutil {
namespace stamps {

#if defined(__chess__)
// The Vitis compiler has intrinsics for the tile's cycle counter and for the core's position.
inline uint64_t core_cycles() { return get_cycles(); }
inline uint32_t core_position() { return get_coreid(); }

#elif defined(__AIENGINE__) && __AIEARCH__ >= 20
// Peano declares get_cycles() but does not define it, so the core reads its own registers. That hangs the core unless
// the host has set bit 0 of Core_Processor_Bus (0x32038).
constexpr uint32_t timer_low_register = 0x340F8;
constexpr uint32_t timer_high_register = 0x340FC;
constexpr uint32_t pc_register = __AIEARCH__ == 20 ? 0x31100 : 0x30E00;

__attribute__((always_inline)) inline void keep_order() {
#if __AIEARCH__ == 20
  __builtin_aiev2_sched_barrier();
#else
  __builtin_aie2p_sched_barrier();
#endif
}

__attribute__((always_inline)) inline uint32_t read_own_register(uint32_t offset) {
  keep_order();
  const uint32_t value = read_tm(offset);
  keep_order();
  return value;
}

/// The low word may carry between the reads; the next carry is then seconds away.
inline uint64_t core_cycles() {
  const uint32_t high_before = read_own_register(timer_high_register);
  const uint32_t low = read_own_register(timer_low_register);
  const uint32_t high = read_own_register(timer_high_register);
  return static_cast<uint64_t>(high) << 32 | (high == high_before ? low : read_own_register(timer_low_register));
}
inline uint32_t core_position() { return get_coreid(); }
#ifndef AIEUTIL_STAMP_PC
#define AIEUTIL_STAMP_PC() ::aieutil::stamps::read_own_register(::aieutil::stamps::pc_register)
#endif

#elif defined(AIEUTIL_STAMP_CYCLES)
inline uint32_t core_position() { return unknown_position; }

#else
#error "No cycle counter is known for this compiler: define AIEUTIL_STAMP_CYCLES(), or leave out -DAIEUTIL_STAMPS"
#endif

#ifndef AIEUTIL_STAMP_CYCLES
#define AIEUTIL_STAMP_CYCLES() ::aieutil::stamps::core_cycles()
#endif
#ifndef AIEUTIL_STAMP_POSITION
#define AIEUTIL_STAMP_POSITION() ::aieutil::stamps::core_position()
#endif
#ifndef AIEUTIL_STAMP_PC
/// The address that this call returns to. The volatile keeps the compiler from merging two calls.
__attribute__((noinline)) inline uint32_t caller_pc() {
  const volatile uintptr_t address = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  return static_cast<uint32_t>(address);
}
#define AIEUTIL_STAMP_PC() ::aieutil::stamps::caller_pc()
#endif

static_assert(AIEUTIL_STAMP_BYTES >= header_bytes + record_bytes && AIEUTIL_STAMP_BYTES <= most_buffer_bytes,
              "AIEUTIL_STAMP_BYTES must be from 48 to 1048576");

struct alignas(buffer_alignment) CoreBuffer {
  Header header;
  Record records[capacity_of(AIEUTIL_STAMP_BYTES)];
};

/// A template, so that all the files of a kernel share one buffer, and a kernel that never uses it has none. It is
/// initialised data: loading the design empties it, even where the loader leaves .bss as it was.
template <typename = void>
struct Core {
  static CoreBuffer buffer;
};
template <typename Unused>
CoreBuffer Core<Unused>::buffer = {empty_header(AIEUTIL_STAMP_BYTES, unknown_position), {}};

/// `buffer` is aligned to `buffer_alignment`. One too small for a header is left without the magic, and so stays
/// unused.
inline void open(void* buffer, uint32_t bytes) {
  volatile uint32_t* const words = static_cast<volatile uint32_t*>(buffer);
  if (bytes >= sizeof(uint32_t)) words[0] = 0;
  if (bytes < header_bytes) return;
  volatile Header* const header = static_cast<volatile Header*>(buffer);
  header->version = format_version;
  header->capacity = capacity_of(bytes);
  header->count = 0;
  header->dropped = 0;
  header->position = AIEUTIL_STAMP_POSITION();
  header->reserved = 0;
  header->magic[1] = magic_high;
  header->magic[0] = magic_low;
}

/// Does nothing to a buffer that was not opened, whose size is unknown.
inline void stamp(void* buffer, uint32_t id, uint32_t pc) {
  const uint64_t cycle = AIEUTIL_STAMP_CYCLES();
  volatile Header* const header = static_cast<volatile Header*>(buffer);
  if (header->magic[0] != magic_low) return;
  if (header->count == 0) header->position = AIEUTIL_STAMP_POSITION();
  append(header, reinterpret_cast<volatile Record*>(header + 1), id, cycle, pc);
}

}  // namespace stamps
}  // namespace aieutil

#endif
