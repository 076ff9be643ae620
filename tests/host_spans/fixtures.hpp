#pragma once

#include <fmt/core.h>

#include <vector>

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/packed_bytes.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {

struct PlannedSpan {
  std::uint64_t begin_ns = 0;
  std::uint64_t length_ns = 0;
};

/// A host trace of spans named "call", written from the manual's tables and not by the library.
inline std::string host_trace_of(const std::vector<PlannedSpan>& spans) {
  const auto block = [](unsigned type, const std::string& body) { return packed(4, {type, body.size()}) + body; };
  std::string events;
  std::uint64_t now = 0;
  const auto add_event = [&](unsigned kind, std::uint64_t time) {
    events += packed(1, {kind << 5, 4});
    std::uint64_t step = time - std::exchange(now, time);
    for (; step >= 0x80; step >>= 7) events += packed(1, {step | 0x80});
    events += packed(1, {step});
  };
  for (const PlannedSpan& span : spans) {
    add_event(0, span.begin_ns);
    add_event(1, span.begin_ns + span.length_ns);
  }
  return "AIEspans" + packed(4, {1, 0}) + packed(8, {77, 0, 'p', 0, 0, 0}) + block(1, packed(2, {1}) + "call") +
         block(2, packed(8, {0}) + packed(4, {77, 2 * spans.size()}) + packed(8, {'t', 0}) + events) + block(5, "");
}

class SpansShell : public Shell {
 public:
  /// What jq's `filter` makes of the report on `inputs`, on one line.
  [[nodiscard]] std::string spans(std::string_view inputs, std::string_view filter) const {
    return std::string(trim(ok(fmt::format("aieutil examine -r spans -f json -i {} > spans.json && jq -c {} spans.json",
                                           inputs, shell_word(fmt::format(".devices[0].host_spans | {}", filter))))));
  }
  /// The text report, with its lines joined.
  [[nodiscard]] std::string text(std::string_view inputs) const {
    return ok(fmt::format("aieutil examine -r spans -i {} | tr -s ' \\n' ' '", inputs));
  }
};

}  // namespace aieutil::testing
