// Arithmetic on several numbers at once, in the vector types that GCC and clang have for every processor.
#pragma once

#include <cstdint>
#include <cstring>

// No function here is ever called, only inlined, so it does not matter how one would pass a vector.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace aieutil::trace::lanes {

// AIEUTIL_BOARD_VECTORS lets tests on an x86 machine run the loops as a board does.
#if defined(__x86_64__) && !defined(AIEUTIL_BOARD_VECTORS)
#define AIEUTIL_TRIES_AVX2
constexpr std::size_t vector_bytes = 32;

template <auto loop, typename... Arguments>
[[gnu::target("avx2")]] auto run_with_avx2(Arguments... arguments) {
  return loop(arguments...);
}
template <auto loop, typename... Arguments>
[[gnu::noinline]] auto run_without_avx2(Arguments... arguments) {
  return loop(arguments...);
}
#else
constexpr std::size_t vector_bytes = 16;
#endif

/// Calls `loop`, which must be `always_inline`, as compiled for the widest vectors that this processor has.
template <auto loop, typename... Arguments>
auto run(Arguments... arguments) {
#ifdef AIEUTIL_TRIES_AVX2
  return __builtin_cpu_supports("avx2") ? run_with_avx2<loop>(arguments...) : run_without_avx2<loop>(arguments...);
#else
  return loop(arguments...);
#endif
}

using Words [[gnu::vector_size(vector_bytes)]] = std::uint32_t;
/// A comparison gives these: -1 where it holds, and 0 elsewhere.
using SignedWords [[gnu::vector_size(vector_bytes)]] = std::int32_t;
using HalfWords [[gnu::vector_size(vector_bytes)]] = std::uint16_t;
using SignedBytes [[gnu::vector_size(vector_bytes)]] = std::int8_t;
using DoubleWords [[gnu::vector_size(vector_bytes)]] = std::uint64_t;
/// Words in a vector.
constexpr std::size_t width = vector_bytes / 4;

[[gnu::always_inline]] inline Words load(const std::uint32_t* first) {
  Words words;
  std::memcpy(&words, first, sizeof words);
  return words;
}

[[gnu::always_inline]] inline void store(std::uint32_t* first, const Words& words) {
  std::memcpy(first, &words, sizeof words);
}

/// 0, 1, 2 and so on.
[[gnu::always_inline]] inline Words indices() {
  static constexpr std::uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};  // NOLINT(*-avoid-c-arrays)
  return load(numbers);
}

/// All ones in the first `count` lanes.
[[gnu::always_inline]] inline Words first(std::size_t count) {
  return Words(SignedWords(indices()) < static_cast<std::int32_t>(count));
}

/// The sum must fit in a word.
[[gnu::always_inline]] inline std::uint32_t sum_of(const Words& words) {
  std::uint64_t pairs = 0;
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < width / 2; ++lane) pairs += DoubleWords(words)[lane];
  return static_cast<std::uint32_t>(pairs + (pairs >> 32));
}

/// The bits that are set in any lane.
[[gnu::always_inline]] inline std::uint32_t union_of(const Words& words) {
  std::uint64_t pairs = 0;
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < width / 2; ++lane) pairs |= DoubleWords(words)[lane];
  return static_cast<std::uint32_t>(pairs | pairs >> 32);
}

}  // namespace aieutil::trace::lanes
