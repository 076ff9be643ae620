#include "formats/profile/poll_log.hpp"

#include <array>
#include <charconv>

#include "base/json.hpp"
#include "base/text.hpp"

namespace aieutil::profile {
namespace {

constexpr std::string_view log_signature = "aieutil-profile ";
constexpr std::string_view log_version = "1";
constexpr std::string_view poll_word = "poll";
constexpr std::string_view disturbed_word = "disturbed";
constexpr std::string_view end_word = "end";

void append_number(std::string& line, std::uint64_t number) {
  std::array<char, 21> text{' '};
  line.append(text.data(), std::to_chars(text.data() + 1, text.data() + text.size(), number).ptr);
}

}  // namespace

bool looks_like_poll_log(const Source& source) { return source.head(log_signature.size()) == log_signature; }

void PollLogHeader::validate(const JsonField& field) const {
  if (kind == WindowKind::xrt_csv) field["kind"].fail_expecting("'since_configure' or 'polled'");
  if (clock && !(clock->rate.value > 0)) field["clock"].fail_expecting("a clock above 0 MHz");
}

PollLogWriter::PollLogWriter(Output& output, const PollLogHeader& header) : output_(output) {
  output_.write(fmt::format("{}{}\n{}\n", log_signature, log_version, dump_json(to_json(header))));
}

void PollLogWriter::add(const Reading& reading) {
  line_ = poll_word;
  append_number(line_, static_cast<std::uint64_t>(reading.began.value));
  append_number(line_, static_cast<std::uint64_t>(reading.ended.value));
  for (const UnitReading& unit : reading.units) {
    append_number(line_, unit.timer.value);
    for (const std::uint32_t value : unit.values) append_number(line_, value);
  }
  output_.write(line_ += '\n');
}

void PollLogWriter::add_disturbed(std::size_t unit) { output_.write(fmt::format("{} {}\n", disturbed_word, unit)); }

void PollLogWriter::end() { output_.write(fmt::format("{}\n", end_word)); }

PollLogReader::PollLogReader(const SharedSource& source) : name_(source->name()), lines_(source) {
  const std::string_view first = trim(next_line().value_or(""));
  if (!first.starts_with(log_signature)) fail("this is no log of profile counters");
  if (first.substr(log_signature.size()) != log_version) {
    fail(fmt::format("the log has version {}, and this aieutil reads version {}; use the aieutil that wrote it",
                     quote(first.substr(log_signature.size())), log_version));
  }
  const std::optional<std::string_view> second = next_line();
  if (!second) fail("the log was cut short before its first reading");
  header_ = from_json<PollLogHeader>(parse_json(*second, name_, 2));
  disturbed_.resize(header_.setup.units.size());
}

bool PollLogReader::next(Reading& reading) {
  while (const std::optional<std::string_view> line = next_line()) {
    std::string_view rest = trim(*line);
    if (rest.empty()) continue;
    if (complete_) fail("there is more after the end of the log");
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(word.size());
    if (word == poll_word) {
      parse_poll(rest, reading);
      return true;
    }
    if (word == disturbed_word && !disturbed_.empty()) {
      disturbed_[take_number(rest, disturbed_.size() - 1)] = true;
    } else if (word == end_word) {
      complete_ = true;
    } else {
      fail(fmt::format("expected a poll, found {}; the log is damaged", quote(*line)));
    }
  }
  return false;
}

std::optional<std::string_view> PollLogReader::next_line() {
  std::optional<std::string_view> piece = lines_.next();
  if (!piece || lines_.line_ended()) return piece;
  long_line_ = *piece;
  while ((piece = lines_.next())) {
    if (long_line_.size() + piece->size() > longest_line) fail("the line is over " + format_bytes(longest_line));
    long_line_ += *piece;
    if (lines_.line_ended()) return long_line_;
  }
  return std::nullopt;
}

std::uint64_t PollLogReader::take_number(std::string_view& rest, std::uint64_t most) const {
  if (!rest.starts_with(' ')) fail("the line has too few numbers; the log is damaged");
  std::uint64_t number = 0;
  const std::from_chars_result parsed = std::from_chars(rest.data() + 1, rest.data() + rest.size(), number);
  if (parsed.ec != std::errc{} || number > most) {
    fail(fmt::format("expected a number from 0 to {}, found {}; the log is damaged", most, quote(rest.substr(1))));
  }
  rest.remove_prefix(static_cast<std::size_t>(parsed.ptr - rest.data()));
  return number;
}

void PollLogReader::parse_poll(std::string_view rest, Reading& reading) {
  reading.began = Nanoseconds{static_cast<std::int64_t>(take_number(rest, INT64_MAX))};
  reading.ended = Nanoseconds{static_cast<std::int64_t>(take_number(rest, INT64_MAX))};
  if (reading.began < latest_ || reading.ended < reading.began) fail("time runs backwards; the log is damaged");
  latest_ = reading.ended;
  const std::vector<CountingUnit>& units = header_.setup.units;
  reading.units.resize(units.size());
  for (std::size_t index = 0; index < units.size(); ++index) {
    UnitReading& unit = reading.units[index];
    unit.timer = Cycles{take_number(rest, UINT64_MAX)};
    unit.values.resize(units[index].values_read());
    for (std::uint32_t& value : unit.values) value = static_cast<std::uint32_t>(take_number(rest, UINT32_MAX));
  }
  if (!rest.empty()) fail(fmt::format("expected the end of the poll, found {}; the log is damaged", quote(rest)));
}

void PollLogReader::fail(std::string_view problem) const {
  throw Error("{}:{}: {}", name_, lines_.line_number(), problem);
}

}  // namespace aieutil::profile
