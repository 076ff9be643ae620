#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/spread.hpp"
#include "formats/timestamps/id_names.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"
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

/// All the buffers of one core. Other rows of the report refer to it by its place in `TimestampReport::cores`.
struct CoreSummary {
  Vendor vendor = Vendor::aieutil;
  std::optional<std::string> name;
  std::optional<Tile> tile;
  std::string kernel;
  std::uint64_t stamps = 0;
  bool overflowed = false;
  /// Empty if any of its buffers did not count.
  std::optional<std::uint64_t> dropped = 0;
  /// The names of its records' PCs, if its ELF file is known.
  std::map<std::uint64_t, CodePlace> places;

  /// Null if it has none.
  [[nodiscard]] const CodePlace* place_of(const Stamp& stamp) const {
    const auto found = stamp.pc ? places.find(*stamp.pc) : places.end();
    return found == places.end() ? nullptr : &found->second;
  }
};

struct StampRecord {
  std::size_t core = 0;
  Stamp stamp;
};

struct SpanSummary {
  std::size_t core = 0;
  std::uint32_t id = 0;
  /// The same, unless `--between` says otherwise.
  std::uint32_t end_id = 0;
  std::uint64_t count = 0;
  Spread cycles;
};

struct UnpairedStamps {
  std::size_t core = 0;
  std::uint32_t id = 0;
  std::uint64_t count = 0;
  Cycles last;
};

struct TimestampReport {
  std::optional<Clock> clock;
  IdNames names;
  std::vector<SpanIds> between;
  std::vector<CoreSummary> cores;
  /// By cycle.
  std::vector<StampRecord> records;
  /// By core, then id.
  std::vector<SpanSummary> spans;
  std::vector<UnpairedStamps> unpaired;
  /// Empty if any core's is.
  std::optional<std::uint64_t> dropped = 0;
  std::vector<Finding> findings;
};

/// The clock that the stamps count. An AI Engine's says nothing about Ascend's counter, so there only `--clock` serves.
[[nodiscard]] std::optional<Clock> clock_of(const StampLog& log, const Context& context);

[[nodiscard]] TimestampReport analyse(const StampLog& log, const Context& context, const ReportOptions& options);
/// All of that but the records.
[[nodiscard]] TimestampReport summarise(const StampLog& log, const Context& context, const ReportOptions& options);

/// The name of a span's id, or of both its ids: "load to 7". Nothing if neither has one.
[[nodiscard]] std::optional<std::string> span_name(const IdNames& names, Vendor vendor, SpanIds ids);
/// "6", or "6 to 7".
[[nodiscard]] std::string describe(SpanIds ids);

/// Stamps were lost.
[[nodiscard]] bool has_findings(const TimestampReport& report);
[[nodiscard]] inline bool selects_nothing(const TimestampReport& report) { return report.cores.empty(); }

}  // namespace aieutil::timestamps
