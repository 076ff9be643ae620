#include "boards/xdna_message.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr unsigned error_level = 3;
constexpr unsigned warning_level = 4;

/// A tab as /dev/kmsg and rsyslog write it.
constexpr auto escaped_tabs = std::to_array<std::string_view>({"\\x09", "#011"});
/// The packaged driver's warnings look like its errors. These tell of no failure.
constexpr auto harmless_warnings = std::to_array<std::string_view>(
    {"use max dpm level", "downgraded to 32bit", "enabled w/o carveout", "requested via debugfs"});
/// For the few errors that name no function: those of the mailbox, the security processor and the column solver.
constexpr auto failure_words = std::to_array<std::string_view>(
    {"fail", "error", "invalid", "unable to", "cannot", ", ret ", "no available partition", "no memory"});
constexpr auto load_failures = std::to_array<std::string_view>({"unknown symbol", "disagrees about version"});

bool mentions_any(std::string_view text, std::span<const std::string_view> formats) {
  return std::ranges::any_of(formats, [&](std::string_view format) { return mentions(text, format); });
}

std::size_t identifier_length(std::string_view text) {
  const auto is_part = [](char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_part) - text.begin());
}

/// " 0000:c5:00.1:", or a platform device's " 20000000000.aie:".
bool skip_device_name(std::string_view& text) {
  const std::string_view rest = *scan(text, " ");
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  if (rest.size() == text.size() || !word.ends_with(':') || word.find_first_of(":.") == word.size() - 1) return false;
  text = rest.substr(word.size());
  return true;
}

}  // namespace

XdnaMessage split_xdna_message(std::string_view line) {
  XdnaMessage message{.is_tagged_error = mentions(line, "*error*")};
  line.remove_prefix(identifier_length(line));
  message.names_device = skip_device_name(line);
  message.names_module = !message.names_device && line.starts_with(": ");
  if (message.names_module) line.remove_prefix(1);
  message.is_from_drm = consume(line, " [drm]");
  consume(line, " *error*");
  consume(line, " ");
  const std::string_view word = line.substr(0, identifier_length(line));
  if (word.find('_') != std::string_view::npos && line.substr(word.size()).starts_with(':')) {
    message.function = word;
    line.remove_prefix(std::min(word.size() + 2, line.size()));
  }
  message.is_indented = line.starts_with(' ') || line.starts_with('\t');
  while (consume_name(line, escaped_tabs) != 0) message.is_indented = true;
  message.text = trim(line);
  return message;
}

bool is_error(const XdnaMessage& message, std::optional<unsigned> level) {
  if (message.is_tagged_error || tells_of_failed_probe(message)) return true;
  if (message.names_module) return mentions_any(message.text, load_failures);
  if (!message.names_device) return false;
  if (level) return *level <= error_level;
  if (message.is_from_drm || scan(message.text, "[fw log]")) return false;
  if (message.function.empty()) return mentions_any(message.text, failure_words);
  // "misc_status: 0" is a register's name and value.
  return !parse_unsigned(message.text) && !mentions_any(message.text, harmless_warnings);
}

bool tells_of_timeout(const XdnaMessage& message, std::optional<unsigned> level) {
  if ((!message.names_device && !message.names_module && !message.is_tagged_error) || level > warning_level)
    return false;
  // Not the word as part of a name, such as a module's parameter.
  return mentions(message.text, "timed out") ||
         (mentions(message.text, "timeout") && !mentions(message.text, "timeout_"));
}

bool tells_of_failed_probe(const XdnaMessage& message) {
  return (message.names_device || message.names_module) && scan(message.text, "probe ") &&
         mentions(message.text, "failed with error");
}

}  // namespace aieutil::boards
