#pragma once

#include <optional>
#include <vector>

#include "analysis/spans/clock_map.hpp"
#include "analysis/spans/parts.hpp"
#include "model/report_options.hpp"

namespace aieutil::host_spans {

/// What counts as a busy tile.
enum class BusyMeasure : std::uint8_t { calls, timestamps };
constexpr auto enum_names(BusyMeasure /*tag*/) { return std::to_array<std::string_view>({"calls", "timestamps"}); }

struct BusyBasis {
  BusyMeasure measure = BusyMeasure::calls;
  /// Some of the tiles' record is missing, so they were busy for at least the time given.
  bool lower_bound = false;
};

/// How a stretch of host time divides. What is left lies between two busy stretches, or in a span that has none.
struct BusyShare {
  Nanoseconds busy;
  /// Before the tiles first became busy in it, and after they last were.
  Nanoseconds before;
  Nanoseconds after;
};

/// When, by the host's clock, at least one tile was busy.
class TileActivity {
 public:
  /// From the trace or, if that shows no work, the timestamps. Nothing if neither can.
  [[nodiscard]] static std::optional<TileActivity> measure(const TimedParts& parts, const ReportOptions& options,
                                                           const ClockMap& clocks);

  [[nodiscard]] const BusyBasis& basis() const { return basis_; }
  /// Whether the tiles were being recorded for all of this time.
  [[nodiscard]] bool covers(Nanoseconds begin, Nanoseconds end) const;
  /// Nothing if they were for none of it.
  [[nodiscard]] std::optional<BusyShare> within(Nanoseconds begin, Nanoseconds end) const;

 private:
  struct Busy {
    Nanoseconds begin;
    Nanoseconds end;
    /// The length of all those before it.
    Nanoseconds earlier;
  };

  BusyBasis basis_;
  timeline::Stretch recorded_;
  /// Disjoint and in order.
  std::vector<Busy> stretches_;
};

}  // namespace aieutil::host_spans
