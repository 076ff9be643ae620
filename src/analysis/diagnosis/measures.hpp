#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/event_meaning.hpp"
#include "model/context.hpp"
#include "model/routes.hpp"
#include "model/snapshot.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::profile {

struct ProfileReport;

}  // namespace aieutil::profile

namespace aieutil::trace {

struct TraceReport;

}  // namespace aieutil::trace

namespace aieutil::diagnosis {

/// All that is known of one run. Any part may be missing. The reports are borrowed, and should cover every tile:
/// a verdict that leaves some out is more often `unknown`.
struct Evidence {
  const profile::ProfileReport* profile = nullptr;
  const trace::TraceReport* trace = nullptr;
  /// From `observe`, at the end of the run.
  std::vector<status::ArraySnapshot> snapshots;
  /// How many cores `enable_stalled_cores` has changed in them.
  std::size_t disabled_but_stalled = 0;
  status::Routes routes;
  std::vector<timestamps::LastStamp> last_stamps;
  /// The tiles that the error log names.
  std::vector<Tile> error_tiles;
  bool is_simulated = false;
};

enum class Stall : std::uint8_t { lock, memory, stream, cascade };
constexpr auto enum_names(Stall /*tag*/) {
  return std::to_array<std::string_view>({"lock", "memory", "stream", "cascade"});
}
inline constexpr std::array all_stalls{Stall::lock, Stall::memory, Stall::stream, Stall::cascade};
/// "LOCK_STALL".
[[nodiscard]] std::string event_of(Stall stall);

/// Where a core's time went. Whatever is empty was not measured.
struct KernelTime {
  std::string name;
  Tile tile;
  /// From its start to its end, stalls included.
  std::optional<Cycles> active;
  std::array<std::optional<Cycles>, all_stalls.size()> stalls;
  /// The four together, if they were counted so.
  std::optional<Cycles> any_stall;
  /// Its regions, where a trace shows them.
  std::optional<std::uint64_t> iterations;

  [[nodiscard]] std::optional<Cycles>& stall(Stall kind) { return stalls.at(static_cast<std::size_t>(kind)); }
  [[nodiscard]] std::optional<Cycles> stall(Stall kind) const { return stalls.at(static_cast<std::size_t>(kind)); }
  [[nodiscard]] std::optional<Cycles> stalled() const;
  [[nodiscard]] std::optional<Cycles> work() const;
  /// Work and memory stalls: the time that it would take if no other stage held it up.
  [[nodiscard]] std::optional<Cycles> busy() const;
};

/// A port moves one word in each cycle in which it runs.
struct PortTime {
  std::string name;
  Direction direction = Direction::input;
  /// Its own tile and port; nothing if it was counted only further along its stream.
  std::optional<TilePort> place;
  std::optional<Cycles> running;
  std::optional<Cycles> stalled;
  std::optional<Cycles> idle;
};

enum class Origin : std::uint8_t { none, profile, trace };

/// The counts of a run, without the idle time before and after it as far as that can be told.
struct Measures {
  Origin origin = Origin::none;
  std::vector<KernelTime> kernels;
  std::vector<PortTime> ports;
  /// By core tile: the cycles in which any of its DMA channels waited for a memory bank.
  std::map<Tile, Cycles> dma_waits;
  /// All that was measured, and the part of it in which the graph ran.
  Cycles window;
  Cycles run;
  /// Cycles of the run that a trace lost. They are in neither `window` nor `run`, nor in any count.
  Cycles lost;
  /// False for readings that were cut, or that have lost something.
  bool complete = true;
  /// How much of `run`, and of the kernels' waiting, may still be idle time.
  Cycles slack;
  /// Some counts are scaled from a part of the window.
  bool estimated = false;
  /// They are what `record` counts with no ini.
  bool is_verdict_set = false;
  /// What the figures rest on, beyond the counts.
  std::vector<std::string> notes;
};

/// From the profile if it has counts of a kernel or a port, otherwise from the trace.
[[nodiscard]] Measures measure(const Evidence& evidence, const Context& context);

/// 0 if `part` is the larger.
[[nodiscard]] constexpr Cycles minus(Cycles whole, Cycles part) { return whole > part ? whole - part : Cycles{}; }
/// Nothing if `part` was not measured or `whole` is 0.
[[nodiscard]] std::optional<double> percent_of(std::optional<Cycles> part, Cycles whole);

// The two sources. Each fills in what it counted; `measure` derives the rest.
[[nodiscard]] Measures measure_profile(const profile::ProfileReport& report);
[[nodiscard]] Measures measure_trace(const trace::TraceReport& report, const Design& design);

/// Files the count of a core's event under its field. False for an event that has none.
bool take_count(KernelTime& kernel, EventKind event, Cycles cycles);

}  // namespace aieutil::diagnosis
