// PrintTimeStamp's text, wherever it stands in a program's output or in the runtime's log.
#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/timestamps/formats.hpp"

namespace aieutil::timestamps {
namespace {

/// Longer than any head or stamp.
constexpr std::size_t longest_item = 512;
constexpr std::uint64_t head_overflow_mark = 7;

/// Takes words and numbers from the front of a text, in any case and with any blanks.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  /// `word` is in lower case.
  bool take(std::string_view word) {
    skip_blanks();
    const auto same = [](char wanted, char found) {
      return wanted == found || (wanted >= 'a' && wanted == (found | 0x20));
    };
    if (rest_.size() < word.size() || !std::equal(word.begin(), word.end(), rest_.begin(), same)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <typename Number>
  bool take_number(Number& number) {
    skip_blanks();
    const auto result = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    rest_.remove_prefix(static_cast<std::size_t>(result.ptr - rest_.data()));
    return result.ec == std::errc{};
  }

  /// ", <name> is <number>".
  template <typename Number>
  bool take_field(std::string_view name, Number& number) {
    return take(",") && take(name) && take("is") && take_number(number);
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  void skip_blanks() {
    // A log that was pasted into a web page comes back with these.
    constexpr std::string_view no_break_space = "\xC2\xA0";
    while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with(no_break_space))
      rest_.remove_prefix(rest_.starts_with(no_break_space) ? no_break_space.size() : 1);
  }

  std::string_view rest_;
};

/// What follows "descId is". Without its full stop or a line end, the last number may have lost digits.
std::optional<Stamp> take_stamp(Cursor& cursor, bool line_ended) {
  Stamp stamp;
  const bool four_fields = cursor.take_number(stamp.id) && cursor.take_field("rsv", stamp.reserved) &&
                           cursor.take_field("timestamp", stamp.cycle.value) &&
                           cursor.take_field("pcptr", stamp.pc.emplace());
  if (!four_fields) return std::nullopt;
  if (Cursor(cursor).take(",") && !cursor.take_field("entry", stamp.entry.emplace())) return std::nullopt;
  if (cursor.take(".") || (cursor.rest().empty() && line_ended)) return stamp;
  return std::nullopt;
}

std::optional<std::uint64_t> head_number(std::string_view lower_head, std::string_view key) {
  const std::size_t at = lower_head.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  Cursor cursor(lower_head.substr(at + key.size()));
  std::uint64_t number = 0;
  return cursor.take("=") && cursor.take_number(number) ? std::optional(number) : std::nullopt;
}

/// What follows "DumpHead:".
StampBuffer parse_head(std::string_view text) {
  const std::string head = to_lower(text.substr(0, longest_item));
  StampBuffer buffer{.vendor = Vendor::ascend};
  Cursor cursor(head);
  const bool cube = cursor.take("aic");
  if (std::uint32_t core = 0; (cube || cursor.take("aiv")) && cursor.take("-") && cursor.take_number(core)) {
    buffer.core = fmt::format("{}-{}", cube ? "AIC" : "AIV", core);
  } else if (const std::optional<std::uint64_t> block = head_number(head, "block_id")) {
    buffer.core = fmt::format("block-{}", *block);
  }
  const std::optional<std::uint64_t> mark = head_number(head, "rsv");
  const std::optional<std::uint64_t> size = head_number(head, "block_initial_space");
  buffer.overflowed = mark == head_overflow_mark || (size && head_number(head, "block_remain_len") > size);
  if (mark && !buffer.overflowed) buffer.dropped = 0;
  return buffer;
}

/// The runtime writes everything twice, to the standard output and to its log. A merged file interleaves the two.
enum class Outlet : std::uint8_t { printed, logged };

Outlet outlet_of(std::string_view prefix) {
  prefix = prefix.substr(prefix.size() - std::min(prefix.size(), longest_item));
  const auto has = [&](std::string_view mark) { return prefix.find(mark) != std::string_view::npos; };
  return has("[INFO]") || has("PrintInfo:") ? Outlet::logged : Outlet::printed;
}

struct StampLine {
  Stamp stamp;
  std::uint32_t buffer = 0;
  /// Numbers the cores' names; 0 is no name.
  std::uint32_t core = 0;
  Outlet outlet = Outlet::printed;
  bool repeat = false;
};

class TextReader {
 public:
  explicit TextReader(LogBuilder& log) : log_(log) {}

  void read(LineReader lines) {
    std::string carried;
    while (std::optional<std::string_view> line = lines.next()) {
      if (!carried.empty()) line = carried.append(*line);
      const bool continues = !lines.line_ended() && line->size() >= LineReader::longest_line;
      const std::size_t done = scan(*line, line->size() - (continues ? longest_item : 0), lines);
      if (continues || !carried.empty()) carried = std::string(line->substr(done));
    }
    scan(carried, carried.size(), lines);
    add_stamps_once();
  }

 private:
  struct Owner {
    std::uint32_t buffer = 0;
    std::uint32_t core = 0;
  };

  /// Reads the items that start before `limit`, and returns how far that took it.
  std::size_t scan(std::string_view line, std::size_t limit, const LineReader& lines) {
    std::size_t at = 0;
    while (at < limit) {
      if ((line[at++] | 0x20) != 'd') continue;
      const std::string_view item = line.substr(at - 1);
      const std::string_view prefix = line.substr(0, at - 1);
      if (Cursor head(item); head.take("dumphead") && head.take(":")) {
        open(parse_head(head.rest()), outlet_of(prefix));
      } else if (Cursor words(item); words.take("descid") && words.take("is")) {
        if (const std::optional<Stamp> stamp = take_stamp(words, lines.line_ended())) {
          add(*stamp, outlet_of(prefix));
          at = line.size() - words.rest().size();
        } else {
          log_.add_damage(fmt::format(":{}", lines.line_number()),
                          "a stamp is cut short or garbled, and is left out: " + quote(item.substr(0, longest_item)));
        }
      }
    }
    return at;
  }

  void open(StampBuffer buffer, Outlet outlet) {
    const auto number = static_cast<std::uint32_t>(cores_.size() + 1);
    const std::uint32_t core = buffer.core ? cores_.try_emplace(*buffer.core, number).first->second : 0;
    owners_[outlet] = {.buffer = static_cast<std::uint32_t>(log_.add_buffer(std::move(buffer))), .core = core};
  }

  void add(const Stamp& stamp, Outlet outlet) {
    if (owners_.empty()) open({.vendor = Vendor::ascend}, outlet);
    const Owner owner = (owners_.contains(outlet) ? *owners_.find(outlet) : *owners_.begin()).second;
    lines_.push_back({.stamp = stamp, .buffer = owner.buffer, .core = owner.core, .outlet = outlet});
    // Each may stand there twice.
    check_limits(log_.source(), lines_.size() / 2, 0);
  }

  /// One core cannot write the same stamp twice. Where no core is named, two cores can; then only the copy in the
  /// other outlet, or in the very next line, is a repeat.
  void mark_repeats(std::span<const std::uint32_t> alike) {
    const auto printed = [&](std::uint32_t line) { return lines_[line].outlet == Outlet::printed; };
    auto copies = static_cast<std::size_t>(std::ranges::count_if(alike, printed));
    for (std::size_t index = 1; index < alike.size(); ++index) {
      StampLine& line = lines_[alike[index]];
      const bool logged_copy = line.outlet == Outlet::logged && copies != 0;
      if (logged_copy) --copies;
      line.repeat = line.core != 0 || logged_copy || alike[index] == alike[index - 1] + 1;
    }
  }

  void add_stamps_once() {
    std::vector<std::uint32_t> order(lines_.size());
    for (std::uint32_t line = 0; line < order.size(); ++line) order[line] = line;
    const auto key = [&](std::uint32_t line) {
      return std::tie(lines_[line].core, lines_[line].stamp.cycle, lines_[line].stamp);
    };
    std::ranges::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) {
      const auto ordering = key(left) <=> key(right);
      return std::is_eq(ordering) ? lines_[left].outlet < lines_[right].outlet : std::is_lt(ordering);
    });
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
      while (last < order.size() && key(order[last]) == key(order[first])) ++last;
      mark_repeats(std::span(order).subspan(first, last - first));
    }
    std::uint64_t repeats = 0;
    std::map<std::uint32_t, std::size_t> counts;
    for (const StampLine& line : lines_) ++counts[line.buffer];
    for (const auto& [buffer, count] : counts) log_.buffer(buffer).stamps.reserve(count);
    for (; !lines_.empty(); lines_.pop_front()) {
      const StampLine& line = lines_.front();
      repeats += line.repeat ? 1 : 0;
      if (!line.repeat) log_.add_stamp(line.buffer, line.stamp);
    }
    if (repeats == 0) return;
    log_.add_finding(FindingKind::repeated,
                     fmt::format("{}: left out {} of a stamp, as in a log merged with the program's output",
                                 log_.source(), count_of(repeats, "exact repeat")));
  }

  LogBuilder& log_;
  std::map<std::string, std::uint32_t> cores_;
  std::map<Outlet, Owner> owners_;
  std::deque<StampLine> lines_;
};

}  // namespace

void read_ascend_log(const SharedSource& source, LogBuilder& log) { TextReader(log).read(LineReader(source)); }

}  // namespace aieutil::timestamps
