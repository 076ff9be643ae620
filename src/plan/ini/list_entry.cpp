#include "plan/ini/list_entry.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "plan/ini/settings.hpp"
#include "plan/ini/values.hpp"

namespace aieutil {

void warn_about_xrt(const Phrase& phrase, std::string message, Diagnostics& diagnostics) {
  if (phrase.read_by_xrt) diagnostics.warning(phrase.at, std::move(message));
}

namespace settings {
namespace {

constexpr std::size_t longest_entry = 4096;

std::string written_form(const WrittenTile& tile) {
  return tile.row ? fmt::format("{{{},{}}}", tile.column, *tile.row) : std::to_string(tile.column);
}

}  // namespace

ListEntry::ListEntry(Phrase written, const Key& key, Diagnostics& diagnostics)
    : written_(std::move(written)), key_(&key), diagnostics_(&diagnostics) {
  for (const std::string_view field : split(written_.text, ':')) {
    fields_.push_back(part_of(written_, trim(field)));
    fields_.back().text = without_blanks(field);
  }
  if (written_.text.find('\t') != std::string::npos) xrt_would("take the tab as part of a name in", "write a blank");
}

std::string_view ListEntry::peek(std::size_t ahead) const {
  return ahead < remaining() ? std::string_view(fields_[next_ + ahead].text) : std::string_view();
}

bool ListEntry::is_all(std::size_t ahead) const { return equal_ignoring_case(peek(ahead), "all"); }

bool ListEntry::is_numeric(std::size_t ahead) const { return peek(ahead).find_first_of("0123456789-{(") == 0; }

Phrase ListEntry::take() { return fields_.at(next_++); }

std::optional<Phrase> ListEntry::take_name() {
  if (!is_all()) return take();
  if (take().text != "all") xrt_would("not match the case of", "write 'all'");
  return std::nullopt;
}

Place ListEntry::take_names() {
  Place place{.graph = take_name()};
  place.scope = place.graph ? Scope::named_graph : Scope::all_graphs;
  place.item = take_name();
  // Names such as `ifm:0` and `dsp::fir` hold the separator. A set or a graph must still follow.
  while (place.item) {
    const std::size_t parts = peek().empty() ? 2 : is_numeric() ? 1 : 0;
    if (parts == 0 || peek(parts).empty() || is_numeric(parts)) break;
    for (std::size_t part = 0; part < parts; ++part) place.item->text += ":" + take().text;
    xrt_would("split the name at its ':' and skip", "use another of its names");
  }
  return place;
}

std::optional<WrittenTile> ListEntry::take_tile() {
  const std::string written = take().text;
  std::string_view text = written;
  const bool bracketed =
      (text.starts_with('{') && text.ends_with('}')) || (text.starts_with('(') && text.ends_with(')'));
  if (bracketed) text = text.substr(1, text.size() - 2);
  const std::vector<std::string_view> parts = split(text, ',');
  const std::optional<std::uint64_t> column = parse_unsigned(parts.front());
  const std::optional<std::uint64_t> row = parts.size() == 2 ? parse_unsigned(parts.back()) : std::nullopt;
  if (key_->module == Module::interface) {
    if (!column || (parts.size() > 1 && row != 0)) return fail("expected a column, found " + quote(written));
    if (bracketed || row) xrt_would("skip", "give the column alone");
    return WrittenTile{.column = *column};
  }
  // AMD's guide selects memory tiles by column too.
  const bool whole_column = key_->module == Module::memory_tile && parts.size() == 1 && !bracketed;
  if (!column || (!row && !whole_column)) return fail("expected a tile as {column,row}, found " + quote(written));
  if (whole_column || written.starts_with('(')) xrt_would("misread", "write tiles as {column,row}");
  return WrittenTile{.column = *column, .row = row};
}

std::optional<Place> ListEntry::take_tiles(std::size_t spared) {
  if (is_all()) return Place{.scope = Scope::all_tiles, .graph = take_name()};
  const std::optional<WrittenTile> low = take_tile();
  if (!low) return std::nullopt;
  if (remaining() <= spared || !is_numeric()) {
    const bool one_tile = low->row || key_->module == Module::interface;
    return Place{.scope = one_tile ? Scope::single_tile : Scope::range, .low = *low, .high = *low};
  }
  const std::optional<WrittenTile> high = take_tile();
  if (!high) return std::nullopt;
  if (low->row.has_value() != high->row.has_value()) return fail("a range is of two tiles or of two columns");
  if (low->column > high->column || low->row > high->row) {
    const WrittenTile first{std::min(low->column, high->column), std::min(low->row, high->row)};
    const WrittenTile last{std::max(low->column, high->column), std::max(low->row, high->row)};
    return fail(
        fmt::format("the range runs backwards; did you mean '{}:{}'?", written_form(first), written_form(last)));
  }
  return Place{.scope = Scope::range, .low = *low, .high = *high};
}

std::nullopt_t ListEntry::fail(std::string_view problem) const {
  diagnostics_->error(next_ == 0 ? written_.at : fields_[next_ - 1].at,
                      fmt::format("in {}: {}", quote(written_.text), problem));
  return std::nullopt;
}

void ListEntry::xrt_would(std::string_view reaction, std::string_view remedy) const {
  warn_about_xrt(written_, fmt::format("XRT would {} {}; {}", reaction, quote(written_.text), remedy), *diagnostics_);
}

std::vector<ListEntry> entries_of(const Assignment& assignment, Diagnostics& diagnostics) {
  std::vector<ListEntry> entries;
  for (const Phrase& line : assignment.value) {
    for (const std::string_view text : split(line.text, ';')) {
      if (trim(text).empty()) continue;
      Phrase written = part_of(line, trim(text));
      if (entries.size() == ini_entry_limit || written.text.size() > longest_entry) {
        diagnostics.error(written.at, fmt::format("a list may have {} entries of {} bytes each; use ranges",
                                                  ini_entry_limit, longest_entry));
        return {};
      }
      entries.emplace_back(std::move(written), *assignment.key, diagnostics);
    }
  }
  return entries;
}

}  // namespace settings
}  // namespace aieutil
