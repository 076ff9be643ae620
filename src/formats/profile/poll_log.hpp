#pragma once

// The file in which polls are kept. It is only ever appended to, a line at a time, so any prefix of it can be read:
//
//   aieutil-profile 1
//   {"kind": ..., "clock": ..., "setup": ...}
//   poll BEGAN_NS ENDED_NS  and for each unit  TIMER VALUE...
//   disturbed UNIT
//   end
//
// In a polled window, the units that rotate begin turn n just after poll n.

#include <optional>
#include <string>
#include <vector>

#include "base/output.hpp"
#include "base/text_source.hpp"
#include "model/profile_readings.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::profile {

struct PollLogHeader {
  WindowKind kind = WindowKind::polled;
  /// The device's own, against which its timers are checked.
  std::optional<Clock> clock;
  ProfileSetup setup;

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("clock", self.clock);
    field("setup", self.setup);
  }
  void validate(const JsonField& field) const;
};

class PollLogWriter {
 public:
  PollLogWriter(Output& output, const PollLogHeader& header);

  void add(const Reading& reading);
  /// The unit at this position in the set-up was found to be no longer as configured.
  void add_disturbed(std::size_t unit);
  void end();

 private:
  Output& output_;
  std::string line_;
};

class PollLogReader {
 public:
  /// No line may be longer.
  static constexpr std::size_t longest_line = 32 << 20;

  explicit PollLogReader(const SharedSource& source);

  [[nodiscard]] const PollLogHeader& header() const { return header_; }
  /// False after the last poll.
  [[nodiscard]] bool next(Reading& reading);
  /// By unit, as far as the log has been read.
  [[nodiscard]] const std::vector<bool>& disturbed() const { return disturbed_; }
  /// Whether the line "end" has been met.
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  /// Nothing at the end, or for a last line that was cut short.
  [[nodiscard]] std::optional<std::string_view> next_line();
  [[nodiscard]] std::uint64_t take_number(std::string_view& rest, std::uint64_t most) const;
  void parse_poll(std::string_view rest, Reading& reading);
  [[noreturn]] void fail(std::string_view problem) const;

  std::string name_;
  LineReader lines_;
  std::string long_line_;
  PollLogHeader header_;
  std::vector<bool> disturbed_;
  Nanoseconds latest_;
  bool complete_ = false;
};

}  // namespace aieutil::profile
