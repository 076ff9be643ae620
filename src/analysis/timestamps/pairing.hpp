#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/timestamps/id_names.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::timestamps {

/// The id that opens a span and the one that closes it. Unless the user says otherwise, they are the same.
struct SpanIds {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend auto operator<=>(const SpanIds&, const SpanIds&) = default;
};

/// From the "A,B" of each `--between`, where an id is a number or its name. Throws `UsageError`.
[[nodiscard]] std::vector<SpanIds> parse_between(std::span<const std::string> texts, const IdNames& names);

struct StampSpan {
  SpanIds ids;
  Cycles begin;
  Cycles end;
};

struct LoneStamp {
  std::uint32_t id = 0;
  Cycles cycle;
};

struct Pairing {
  /// In the order in which they closed.
  std::vector<StampSpan> spans;
  /// Those that opened a span which nothing closed, or found none to close. In the buffer's order.
  std::vector<LoneStamp> unpaired;
};

/// The first stamp of an id opens a span, the second closes it, the third opens the next. The ids in `between` pair as
/// that says instead: a stamp closes the span that the latest opening stamp began. No span crosses from one buffer to
/// another, nor a point where the counter went back.
[[nodiscard]] Pairing pair_stamps(const StampBuffer& buffer, std::span<const SpanIds> between = {});

}  // namespace aieutil::timestamps
