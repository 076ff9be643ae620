// A timeout is logged over many lines: the watchdog's, then the firmware's report, a field to a line.
#pragma once

#include <cstdint>
#include <optional>

#include "boards/log_phrases.hpp"
#include "boards/log_rows.hpp"
#include "boards/xdna_message.hpp"

namespace aieutil::boards {

struct TimeoutLine {
  /// The lines of one timeout come in rising order of this. Empty for one that may stand anywhere among them.
  std::optional<unsigned> place;
  std::optional<std::uint32_t> TimeoutState::*field = nullptr;
  std::optional<std::uint32_t> value;
  /// It begins the report on a context with nothing to do, which the packaged driver prints along with the others.
  bool is_of_idle_context = false;
};

/// Nothing for a message that is no part of a timeout's report.
[[nodiscard]] std::optional<TimeoutLine> timeout_line_of(const XdnaMessage& message);
/// Likewise for "txn_op_idx = 0x2a" and the other fields of XRT's exception.
[[nodiscard]] std::optional<TimeoutLine> timeout_line_of(const PhraseMatch& field);

/// Joins the lines that one source, the driver or XRT, logs for a timeout into one error record.
class TimeoutGatherer {
 public:
  /// Whether the line belongs to the timeout that is being read.
  [[nodiscard]] bool continues(const TimeoutLine& line, const LineTime& time) const;
  /// Any other line begins a timeout, with `message` as its words.
  void add(const TimeoutLine& line, const LogMessage& message, LogRows& rows);
  void close() { *this = {}; }

 private:
  struct Open {
    LogMessage message;
    LogRows::Entry entry;
    std::optional<std::size_t> own_row;
    unsigned place = 0;
    LineTime last;
  };
  [[nodiscard]] bool tells_of_idle_context(const TimeoutLine& line, const LineTime& time);

  std::optional<Open> open_;
  std::optional<LineTime> idle_since_;
};

}  // namespace aieutil::boards
