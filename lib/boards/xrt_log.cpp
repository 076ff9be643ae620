// What XRT prints, in an application's output or on a console among the kernel's lines.
#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "boards/kernel_log.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// Its status plug-in gives a tile's errors as a warning.
constexpr auto xrt_error_levels =
    std::to_array<std::string_view>({"error", "critical", "alert", "emergency", "warning: error(s) found in tile"});
constexpr auto failed_command_states =
    std::to_array<std::string_view>({"error", "abort", "noresponse", "skerror", "skcrashed"});

/// An application passes on XRT's sentence after words of its own, which end with a colon or a bracket.
std::size_t sentence_start(std::string_view before) {
  constexpr std::size_t longest_lead = longest_message / 2;
  std::size_t at = before.size();
  while (at != 0 && before.size() - at < longest_lead) {
    if (before.substr(0, at).ends_with(": ") || before.substr(0, at).ends_with("] ")) break;
    --at;
  }
  return at;
}

}  // namespace

std::size_t KernelLogParser::on_xrt_text(std::string_view line, const PhraseMatch& match) {
  const std::size_t end = match.before.size() + std::min(find_uptime(match.from), match.from.size());
  const std::size_t start =
      match.phrase == Phrase::xrt_command_state ? sentence_start(match.before) : match.before.size();
  const std::string_view text = line.substr(start, end - start);
  LogMessage message{.text = std::string(trim(text.substr(0, longest_message))), .time = time_at(match)};
  // In XRT's own log file, the thread comes before the level.
  bool is_error = match.phrase == Phrase::xrt_message &&
                  starts_with_any(scan(match.after, "tid: % , ").value_or(match.after), xrt_error_levels);
  bool has_row = false;
  for (auto part = find_phrase(text); part; part = find_phrase(text, part->before.size() + 1)) {
    const bool is_state = part->phrase == Phrase::xrt_command_state;
    if (!has_row && (part->phrase == Phrase::xrt_deadlock || part->phrase == Phrase::xrt_stuck_core)) {
      on_xrt_hang(message, *part);
      has_row = true;
    } else if (!has_row && is_state && scan(part->after, "timeout")) {
      message.label = "TIMEOUT";
      note_place(Telling::xrt_timeout, 0);
      xrt_timeouts_.add({.place = 0}, message, rows_);
      has_row = true;
    } else if (is_state && starts_with_any(part->after, failed_command_states)) {
      xrt_timeouts_.close();
      is_error = true;
    } else if (const std::optional<TimeoutLine> field = timeout_line_of(*part)) {
      note_place(Telling::xrt_timeout, *field->place);
      if (xrt_timeouts_.continues(*field, message.time)) xrt_timeouts_.add(*field, message, rows_);
    }
  }
  if (is_error && !has_row) rows_.add(message);
  return end;
}

/// "... found in AI Engines. Graph : gr", which for a stuck core goes on " Tile : (25,1) Status ...". Releases differ
/// in where they count that row from, so the tile stays in the words.
void KernelLogParser::on_xrt_hang(LogMessage message, const PhraseMatch& match) {
  constexpr Nanoseconds same_hang = milliseconds(60'000);
  const std::string_view rest = match.after.substr(0, longest_message);
  const std::size_t tile = std::min(rest.find(" Tile "), rest.size());
  const std::string graph(trim(rest.substr(0, tile)));
  const bool is_core = match.phrase == Phrase::xrt_stuck_core;
  if (is_core && hang_ && hang_->subject == graph && may_be_within(same_hang, hang_->time, message.time)) {
    return rows_.append(hang_->row, trim(rest.substr(tile)));
  }
  message.label = is_core ? "POTENTIAL_STUCK_CORE" : "POTENTIAL_DEADLOCK";
  const std::size_t row = rows_.add(message).row;
  if (!is_core) hang_ = Topic{.row = row, .subject = graph, .time = message.time};
}

}  // namespace aieutil::boards
