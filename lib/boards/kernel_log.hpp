#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "boards/log_phrases.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// Picks the AI Engine drivers' errors out of a kernel log, line by line, whichever tool printed it.
class KernelLogParser {
 public:
  static constexpr std::size_t most_errors = std::size_t{1} << 20;

  explicit KernelLogParser(std::string source) : source_(std::move(source)) {}

  /// Throws `Error` past `most_errors`.
  void add_line(std::string_view line);
  /// The uptime at which the machine last woke from a suspend, during which the log's clock stood still.
  [[nodiscard]] std::optional<Nanoseconds> resumed_at() const { return resumed_at_; }
  /// `read_at` is the time of the last line.
  [[nodiscard]] ErrorLog finish() &&;

 private:
  /// An error of the present partition, which zocl prints again at every later one.
  struct Told {
    std::size_t record = 0;
    bool by_array_driver = false;
  };

  /// True if the line is dealt with. `device` is where it has named amdxdna, if it has.
  bool on_phrase(const PhraseMatch& match, const std::optional<PhraseMatch>& device);
  void begin_partition(std::optional<Nanoseconds> loaded);
  void on_asserted(const PhraseMatch& match);
  void on_zocl_error(const PhraseMatch& match);
  void on_xdna_error(const PhraseMatch& match);
  void on_tile_location(const PhraseMatch& match);
  bool on_tile_detail(const PhraseMatch& match);
  void on_suppressed(const PhraseMatch& match);
  void on_page_fault(const PhraseMatch& match, const std::optional<PhraseMatch>& device);
  void on_xdna_message(const PhraseMatch& match);
  void add_message(const PhraseMatch& match, Platform platform, std::optional<std::string> label = std::nullopt);
  ErrorRecord& add_record(const PhraseMatch& match, Platform platform);

  std::string source_;
  ErrorLog log_;
  std::map<std::uint32_t, Told> told_;
  /// By a message's text without its numbers: the record that counts its repeats.
  std::map<std::string, std::size_t> bursts_;
  /// The error that AMD's amdxdna is telling over several lines.
  std::optional<std::size_t> unfinished_;
  std::optional<Nanoseconds> resumed_at_;
  std::uint32_t boots_ = 0;
  std::uint64_t suppressed_ = 0;
  bool has_page_faults_ = false;
};

}  // namespace aieutil::boards
