#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "boards/log_phrases.hpp"
#include "boards/log_rows.hpp"
#include "boards/log_time.hpp"
#include "boards/log_timeouts.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// Picks the errors of the AI Engine's drivers and of XRT out of a log, line by line, whichever tool printed it.
class KernelLogParser {
 public:
  explicit KernelLogParser(std::string source) : rows_(std::move(source)) {}

  /// Lines come oldest first. Throws `Error` past `LogRows::most_errors`.
  void add_line(std::string_view line);
  /// How many more steps from line to line went back in time than on. Above 0, the log is newest first, and its lines
  /// should be given to a new parser from the last on.
  [[nodiscard]] std::int64_t backward_steps() const { return backward_steps_; }
  /// The uptime at which the machine last woke from a suspend, during which the log's clock stood still.
  [[nodiscard]] std::optional<Nanoseconds> resumed_at() const { return resumed_at_; }
  /// `read_at` is the time of the last line.
  [[nodiscard]] ErrorLog finish() &&;

 private:
  /// An error of the present partition, which zocl prints again at every later one.
  struct Told {
    std::size_t row = 0;
    bool by_array_driver = false;
  };
  /// The events that are logged over several lines.
  enum class Telling : std::uint8_t { tile_error, driver_timeout, xrt_timeout, probe };
  /// A message to which later lines may add.
  struct Topic {
    std::size_t row = 0;
    /// The driver's function, or XRT's graph.
    std::string subject;
    LineTime time;
  };

  void read_time(std::string_view line);
  [[nodiscard]] LineTime time_at(const PhraseMatch& match);
  /// Where times do not show the log's direction, the order of an event's lines does.
  void note_place(Telling telling, unsigned place);
  void begin_boot();
  void begin_partition(std::optional<Nanoseconds> loaded);

  /// True if the line is dealt with. `device` is where it has named amdxdna, if it has.
  bool on_phrase(const PhraseMatch& match, const std::optional<PhraseMatch>& device);
  void on_asserted(const PhraseMatch& match);
  void on_zocl_error(const PhraseMatch& match);
  void note_new_error(const LineTime& time);
  void add_lone_repeats();
  void on_xdna_error(const PhraseMatch& match);
  void on_tile_location(const PhraseMatch& match);
  bool on_tile_detail(const PhraseMatch& match);
  void on_suppressed(const PhraseMatch& match);
  void on_page_fault(const PhraseMatch& match, const std::optional<PhraseMatch>& device);
  void on_xdna_message(const PhraseMatch& match, std::optional<unsigned> level);
  /// For a tile error that could not be taken apart, and the like.
  void add_as_written(const PhraseMatch& match, Platform platform);

  /// Returns how much of the line is dealt with: a console may go on with one of the kernel's.
  std::size_t on_xrt_text(std::string_view line, const PhraseMatch& match);
  void on_xrt_hang(LogMessage message, const PhraseMatch& match);

  LogRows rows_;
  ErrorLog log_;
  LogClock clock_;
  /// Of the line in hand, and of the last line that had a time.
  LineTime time_;
  LineTime last_time_;
  std::optional<LineTime> last_dated_uptime_;
  bool time_moved_ = false;
  std::optional<std::pair<Telling, unsigned>> last_place_;
  std::int64_t backward_steps_ = 0;

  std::map<std::uint32_t, Told> told_;
  /// Only a new error makes zocl print. So repeats with none beside them are new themselves, in a partition whose start
  /// the log does not have.
  std::map<std::uint32_t, ErrorRecord> lone_repeats_;
  LineTime repeated_at_;
  LineTime last_new_error_;
  /// The tile error whose lines, from AMD's amdxdna, are being read.
  std::optional<std::size_t> unfinished_;
  TimeoutGatherer driver_timeouts_;
  TimeoutGatherer xrt_timeouts_;
  std::optional<Topic> driver_topic_;
  std::optional<Topic> hang_;

  std::optional<Nanoseconds> resumed_at_;
  /// The boot has been counted, though the kernel's first line is yet to come.
  bool awaits_banner_ = false;
  std::uint64_t suppressed_ = 0;
  bool has_page_faults_ = false;
};

}  // namespace aieutil::boards
