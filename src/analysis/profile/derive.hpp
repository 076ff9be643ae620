#pragma once

#include <map>

#include "analysis/profile/report.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

/// Adds the figures that follow from an entry's counts.
void derive_from_counts(ProfileEntry& entry, const std::optional<Clock>& clock);

/// Adds a port's rate in the part of the window in which the graph ran.
void derive_from_run(ProfileEntry& entry, const std::optional<GraphRun>& run, const std::optional<Clock>& clock);
/// `start_to_bytes_transferred`: the cycles from the first word to the last.
void derive_from_transfer(ProfileEntry& entry, std::optional<std::uint64_t> bytes_requested,
                          std::optional<Cycles> cycles, const std::optional<Clock>& clock);

void derive_from_latency(ProfileEntry& entry, std::optional<Cycles> latency, bool estimated,
                         const std::optional<Clock>& clock);

/// Finds out for how long the graph ran within the window. docs/metrics.md gives the reasoning.
class RunFinder {
 public:
  /// Each counter's samples must come in order.
  void add(const Sample& sample);
  /// `report` has all tiles, and is the one whose samples were added.
  [[nodiscard]] std::optional<GraphRun> conclude(const ProfileReport& report) const;

 private:
  /// From the reading before a counter's first rise to the reading after its last.
  struct Activity {
    Cycles begin;
    Cycles end;
    Cycles longest_pause;
    bool rose_last = false;
  };

  [[nodiscard]] std::map<Tile, CoreRun> core_runs(const ProfileReport& report) const;
  [[nodiscard]] std::optional<Cycles> span_of_readings(const ProfileReport& report) const;

  /// By entry and counter.
  std::map<std::pair<std::size_t, std::size_t>, Activity> activities_;
  bool has_gap_ = false;
};

}  // namespace aieutil::profile
