#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check/report.hpp"

namespace aieutil::check {

/// Where the firmware was when a job timed out.
struct StoppedAt {
  /// The log's operation index, taken to count the instructions from 0.
  std::uint32_t index = 0;
  /// Nothing if the design has no such instruction.
  std::optional<std::string> text;
  /// That instruction if it waits, or else the next that does.
  std::optional<std::uint32_t> waiting_index;
  std::optional<std::string> waits_for;
  /// All of this, as a clause.
  std::string sentence;
};

/// What a design tells of the time-outs in a log.
struct TimeoutReport {
  /// One for each operation index, oldest first.
  std::vector<StoppedAt> stops;
  CheckReport check;
  std::vector<std::string> notes;
};

}  // namespace aieutil::check
