#include "boards/log_rows.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// Repeats of a message that come within this time of each other count as one burst.
constexpr Nanoseconds burst_gap = milliseconds(60'000);
constexpr std::size_t most_open_bursts = 4096;

/// The text without its hexadecimal numbers, or without any.
std::string shape_of(const LogMessage& message) {
  std::string shape;
  bool in_number = false;
  for (std::string_view rest = message.text; !rest.empty(); rest.remove_prefix(1)) {
    const char letter = rest.front();
    const bool begins = message.any_numbers ? is_digit(letter) : message.platform && rest.starts_with("0x");
    in_number = begins || (in_number && (is_digit(letter) || letter == 'x' || (letter >= 'a' && letter <= 'f')));
    if (!in_number) shape += letter;
  }
  return shape;
}

}  // namespace

std::size_t LogRows::add(ErrorRecord record, const LineTime& time) {
  if (records_.size() == most_errors) {
    throw Error("{}: more than {}, which is the limit; cut the log to the time of interest", source_,
                count_of(most_errors, "error"));
  }
  record.source = source_;
  record.uptime = time.uptime;
  record.wall_time = time.wall_time;
  record.local_date = time.local_date;
  if (!time.local_time.empty()) record.local_time = time.local_time;
  records_.push_back(record);
  return records_.size() - 1;
}

std::size_t LogRows::add_alone(const LogMessage& message) {
  return add({.platform = message.platform, .event_name = message.label, .message = message.text}, message.time);
}

LogRows::Entry LogRows::add(const LogMessage& message) {
  if (bursts_.size() == most_open_bursts) bursts_.clear();
  const auto [found, is_new] = bursts_.try_emplace(shape_of(message));
  Burst& burst = found->second;
  if (is_new || !may_be_within(burst_gap, burst.last, message.time)) {
    burst = {.row = add_alone(message), .first = message.time, .last = message.time};
    return {.row = burst.row};
  }
  Entry entry{.row = burst.row, .is_repeat = true};
  burst.last = message.time;
  records_.update(burst.row, [&](ErrorRecord& first) {
    first.count = first.count.value_or(1) + 1;
    entry.earlier_length = first.burst_length;
    if (const std::optional<Nanoseconds> length = time_between(burst.first, burst.last))
      first.burst_length = std::max(first.burst_length.value_or(Nanoseconds{}), *length);
  });
  return entry;
}

std::size_t LogRows::set_apart(const LogMessage& message, const Entry& entry) {
  bursts_.erase(shape_of(message));
  if (!entry.is_repeat) return entry.row;
  records_.update(entry.row, [&](ErrorRecord& first) {
    first.count = first.count > 2U ? std::optional(*first.count - 1) : std::nullopt;
    first.burst_length = entry.earlier_length;
  });
  return add_alone(message);
}

void LogRows::append(std::size_t row, std::string_view detail) {
  constexpr std::size_t longest_with_details = 1000;
  constexpr std::string_view more = "; ...";
  records_.update(row, [&](ErrorRecord& record) {
    std::string& text = *record.message;
    if (text.ends_with(more) || text.find(detail) != std::string::npos) return;
    const bool fits = text.size() + detail.size() <= longest_with_details;
    text += fits ? fmt::format("{} {}", text.ends_with(':') ? "" : ";", detail) : std::string(more);
  });
}

void LogRows::begin_boot() {
  bursts_.clear();
  boots_.push_back(records_.size());
}

PackedList<ErrorRecord> LogRows::finish() && {
  std::size_t row = 0;
  for (std::size_t boot = 0; boot < boots_.size(); ++boot) {
    const auto later = static_cast<std::uint32_t>(boots_.size() - boot);
    for (; row < boots_[boot]; ++row) records_.update(row, [&](ErrorRecord& record) { record.later_boots = later; });
  }
  return std::move(records_);
}

}  // namespace aieutil::boards
