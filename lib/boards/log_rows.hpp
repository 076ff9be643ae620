#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boards/log_time.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// Of one line, no more than this is kept.
constexpr std::size_t longest_message = 300;

/// A line that tells of an error in words.
struct LogMessage {
  std::string text;
  /// Such as "TIMEOUT".
  std::optional<std::string> label;
  /// Empty for XRT's.
  std::optional<Platform> platform;
  LineTime time;
  /// Its repeats differ in counts and sequence numbers, not only in addresses.
  bool any_numbers = false;
};

/// The records of one log, in its order, with the repeats of a burst counted on the first.
class LogRows {
 public:
  static constexpr std::size_t most_errors = std::size_t{1} << 20;

  /// Where a message went.
  struct Entry {
    std::size_t row = 0;
    bool is_repeat = false;
    std::optional<Nanoseconds> earlier_length;
  };

  explicit LogRows(std::string source) : source_(std::move(source)) {}

  [[nodiscard]] const std::string& source() const { return source_; }
  /// Returns its row. Throws `Error` past `most_errors`.
  std::size_t add(ErrorRecord record, const LineTime& time);
  Entry add(const LogMessage& message);
  /// For a message that has turned out to be more than its words: gives it a row that counts no repeats.
  std::size_t set_apart(const LogMessage& message, const Entry& entry);
  /// Adds a further line of the same event to a message, unless it has those words already.
  void append(std::size_t row, std::string_view detail);
  template <typename Change>
  void update(std::size_t row, Change change) {
    records_.update(row, change);
  }
  void begin_boot();
  [[nodiscard]] PackedList<ErrorRecord> finish() &&;

 private:
  struct Burst {
    std::size_t row = 0;
    LineTime first;
    LineTime last;
  };
  std::size_t add_alone(const LogMessage& message);

  std::string source_;
  PackedList<ErrorRecord> records_;
  /// By a message's text without the numbers that differ between repeats.
  std::map<std::string, Burst> bursts_;
  /// How many rows there were at each boot.
  std::vector<std::size_t> boots_;
};

}  // namespace aieutil::boards
