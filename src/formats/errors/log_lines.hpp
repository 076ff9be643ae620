// The lines of a saved log as the kernel's parser takes them, whichever tool printed it and in whichever form.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_field.hpp"
#include "base/text_source.hpp"

namespace aieutil::errors {

/// The line without a terminal's colours, and with blanks for a web page's no-break spaces. It may be kept in `room`.
[[nodiscard]] std::string_view plain_line(std::string_view line, std::string& room);

/// Gives each line as a `plain_line`. An entry that is given field by field (`journalctl -o json`, `json-pretty`,
/// `export` or `verbose`; `dmesg --json`) becomes the line that syslog would write.
class LogLines {
 public:
  explicit LogLines(SharedSource source) : lines_(std::move(source)) {}

  /// Valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next();
  /// Whether any entry so far came in fields, which only a log does.
  [[nodiscard]] bool has_entries() const { return has_entries_; }

 private:
  struct Entry {
    std::optional<std::string> message;
    std::optional<std::uint64_t> level;
    /// In microseconds.
    std::optional<std::uint64_t> date;
    std::optional<std::uint64_t> kernel_uptime;
    std::optional<std::uint64_t> journal_uptime;
    bool is_kernels = false;
    std::string boot;
    /// `export` gives a message of several lines as its key, its length in eight bytes, and its text.
    bool is_in_raw_message = false;

    void set(std::string_view key, std::string_view value);
  };

  /// These return false for a line that is none of theirs.
  bool take_field(std::string_view line);
  bool take_json(std::string_view line);
  bool add_object(std::string_view text);
  bool add_dmesg_object(const Json& object);
  void add_entry(const Entry& entry);
  void add_message(std::string_view prefix, std::string_view message);
  void end_fields();
  void release_held();

  LineReader lines_;
  std::string plain_;
  std::deque<std::string> ready_;
  std::string given_;
  /// The lines of a JSON object that has not ended.
  std::string held_;
  std::optional<Entry> fields_;
  std::string boot_;
  bool has_entries_ = false;
};

/// Gives `take` the entries from the last to the first. The further lines of an entry still follow its first.
void for_each_line_backwards(const SharedSource& source, const std::function<void(std::string_view)>& take);

}  // namespace aieutil::errors
