// The one file that instantiates the parser of nlohmann_json.
#include "base/json_field.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "base/units.hpp"

namespace aieutil {

struct JsonDocument {
  std::string file;
  Json root;
  /// Where each value begins, in the order of the text.
  std::vector<std::uint32_t> lines;
};

namespace {

/// The library's own handler keeps no lines, lets a repeated key win, and searches an object for each new key.
struct DocumentReader {
  struct Open {
    Json::array_t values;
    /// Each with its line.
    std::vector<std::pair<std::string, std::uint32_t>> keys;
  };
  JsonDocument document;
  /// The text that is at hand. More comes from `source`, if there is one.
  std::string_view unread;
  std::uint32_t line = 1;
  SharedSource source;
  const LongLists* lists = nullptr;

  std::vector<Open> open;
  std::string chunk;
  /// How far the source has been read, and how much of that was in elements that are no longer held.
  std::uint64_t offset = 0, passed_on = 0, element_offset = 0;
  /// Inside a long list: the size of `open` and of `document.lines` between its elements. Else 0.
  std::size_t list_depth = 0, list_lines = 0;
  std::size_t lists_ended = 0;

  bool at_end() {
    if (!unread.empty() || !source) return unread.empty();
    if (constexpr std::uint64_t most_held = 64 << 20; offset - passed_on > most_held) {
      throw Error("{}:{}: over the limit of {} for all but the elements of \"{}\"; check that this is the right file",
                  document.file, line, format_bytes(most_held), lists->key);
    }
    chunk.resize(1 << 16);
    unread = {chunk.data(), source->read_at(offset, chunk)};
    offset += unread.size();
    return unread.empty();
  }

  bool null() { return add(nullptr); }
  bool boolean(bool truth) { return add(truth); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(text); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }

  bool start_array(std::size_t size) {
    const bool is_long = lists != nullptr && list_depth == 0 && !open.empty() && !open.back().keys.empty() &&
                         open.back().keys.back().first == lists->key;
    start_object(size);
    if (!is_long) return true;
    list_depth = open.size();
    list_lines = document.lines.size();
    element_offset = offset - unread.size();
    return true;
  }

  bool end_array() {
    if (open.size() == list_depth) {
      list_depth = 0;
      ++lists_ended;
    }
    return close(std::move(open.back().values));
  }

  bool start_object(std::size_t /*size*/) {
    if (open.size() == json_depth_limit)
      throw Error("{}:{}: JSON is nested deeper than the limit of {} levels", document.file, line, json_depth_limit);
    document.lines.push_back(line);
    open.emplace_back();
    return true;
  }

  bool key(std::string& name) {
    open.back().keys.emplace_back(name, line);
    return true;
  }

  bool end_object() {
    auto& [values, keys] = open.back();
    Json::object_t members;
    members.reserve(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) members.emplace_back(keys[at].first, std::move(values[at]));
    std::ranges::sort(keys);
    const auto first = std::ranges::adjacent_find(keys, {}, &std::pair<std::string, std::uint32_t>::first);
    if (first == keys.end()) return close(std::move(members));
    throw Error("{}:{}: the key {} was already given on line {}; keep one of them", document.file, first[1].second,
                quote(first->first), first->second);
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) const {
    std::string_view reason = error.what();
    const std::size_t detail = reason.find(" - ");
    reason.remove_prefix(detail == std::string_view::npos ? reason.find(' ') + 1 : detail + 3);
    throw Error("{}:{}: not valid JSON: {}", document.file, line, printable(reason.substr(0, 200)));
  }

  bool add(Json scalar) {
    document.lines.push_back(line);
    return place(std::move(scalar));
  }

  bool close(Json container) {
    open.pop_back();
    return place(std::move(container));
  }

  bool place(Json value) {
    if (list_depth == 0 || open.size() != list_depth) {
      (open.empty() ? document.root : open.back().values.emplace_back()) = std::move(value);
      return true;
    }
    const std::span<const std::uint32_t> lines = std::span(document.lines).subspan(list_lines);
    JsonDocument element{document.file, std::move(value), {lines.begin(), lines.end()}};
    document.lines.resize(list_lines);
    passed_on += offset - unread.size() - std::exchange(element_offset, offset - unread.size());
    lists->take(lists_ended, JsonField(std::make_shared<JsonDocument>(std::move(element))));
    return true;
  }
};

/// Feeds the parser and counts its lines, which nlohmann_json reports only for errors. The last character does not
/// count yet: it may be the line end that the parser needed to see the end of a number.
struct TextIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  DocumentReader* reader = nullptr;
  bool after_line_end = false;

  reference operator*() const { return reader->unread.front(); }
  TextIterator& operator++() {
    if (std::exchange(after_line_end, **this == '\n')) ++reader->line;
    reader->unread.remove_prefix(1);
    return *this;
  }
  /// Only ever compared with the end.
  bool operator==(const TextIterator& /*end*/) const { return reader->at_end(); }
};

JsonField parse_with(DocumentReader reader) {
  Json::sax_parse(TextIterator{&reader}, TextIterator{&reader}, &reader);
  return JsonField(std::make_shared<JsonDocument>(std::move(reader.document)));
}

/// Adds to `count` the values of `json` that come before `wanted` in the text. False if it is not among them.
bool count_up_to(const Json& json, const Json* wanted, std::size_t& count) {
  if (&json == wanted) return true;
  ++count;
  return json.is_structured() &&
         std::any_of(json.begin(), json.end(), [&](const Json& part) { return count_up_to(part, wanted, count); });
}

std::string describe_value(const JsonField& field) {
  if (field.is_text()) return "the text " + quote(field.as_string());
  if (field.is_list()) return "a list of " + count_of(field.json().size(), "item");
  return field.is_object() ? "an object" : field.dump();
}

template <typename Integer>
std::optional<Integer> whole_number(const Json& json) {
  const auto fit = [](auto number) {
    return std::in_range<Integer>(number) ? std::optional(static_cast<Integer>(number)) : std::nullopt;
  };
  if (json.is_number_unsigned()) return fit(json.get<std::uint64_t>());
  if (json.is_number_integer()) return fit(json.get<std::int64_t>());
  // Some writers spell 1000 as 1000.0 or 1e3.
  const auto* real = json.get_ptr<const double*>();
  if (real == nullptr || std::abs(*real) > 0x1p53 || std::floor(*real) != *real) return std::nullopt;
  return fit(static_cast<std::int64_t>(*real));
}

template <typename Integer>
Integer bounded_number(const JsonField& field, Integer least, Integer most) {
  const auto number = whole_number<Integer>(field.json());
  if (number && *number >= least && *number <= most) return *number;
  field.fail_expecting(most == std::numeric_limits<Integer>::max()
                           ? fmt::format("a whole number of at least {}", least)
                           : fmt::format("a whole number from {} to {}", least, most));
}

}  // namespace

JsonField parse_json(std::string_view text, std::string_view file, std::uint32_t first_line) {
  if (trim(text).empty()) throw Error("{} is empty; JSON was expected", file);
  return parse_with({.document = {std::string(file)}, .unread = text, .line = first_line});
}

JsonField read_json_by_element(const SharedSource& source, const LongLists& lists) {
  return parse_with({.document = {source->name()}, .source = as_utf8(source), .lists = &lists});
}

JsonField read_json(const SharedSource& source, std::uint64_t limit, std::string_view kind) {
  refuse_unmarked_utf16(*source);
  const SharedSource text = as_utf8(memory_source(source->name(), source->read_all(limit, kind)));
  return parse_json(text->head(text->size()), source->name());
}

JsonField::JsonField(std::shared_ptr<const JsonDocument> document)
    : document_(std::move(document)), json_(&document_->root) {}

JsonField::JsonField(const Json& root, std::string_view file)
    : JsonField(std::make_shared<JsonDocument>(JsonDocument{.file = std::string(file), .root = root})) {}

JsonField JsonField::child(const Json& json, std::string_view key) const {
  JsonField field(document_);
  field.json_ = &json;
  field.path_.append(path_).append(path_.empty() || key.starts_with('[') ? "" : ".").append(key.substr(0, 80));
  return field;
}

const Json& JsonField::as_object() const {
  if (!is_object()) fail_expecting("an object");
  return *json_;
}

JsonField JsonField::operator[](std::string_view key) const {
  std::optional<JsonField> member = find(key);
  if (!member) fail(fmt::format("the field {} is missing", quote(key)));
  return std::move(*member);
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  const auto member = as_object().find(std::string(key));
  if (member == json_->end() || member->is_null()) return std::nullopt;
  return child(*member, key);
}

std::vector<JsonField> JsonField::elements() const {
  if (!is_list()) fail_expecting("a list");
  std::vector<JsonField> fields;
  fields.reserve(json_->size());
  for (const Json& element : *json_) fields.push_back(child(element, fmt::format("[{}]", fields.size())));
  return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  std::vector<std::pair<std::string, JsonField>> fields;
  for (const auto& [key, value] : as_object().get_ref<const Json::object_t&>())
    fields.emplace_back(key, child(value, key));
  return fields;
}

void JsonField::allow_only(std::span<const std::string> keys) const {
  for (const auto& [key, value] : as_object().get_ref<const Json::object_t&>()) {
    if (std::ranges::find(keys, key) == keys.end()) child(value, key).fail("unknown field; " + suggest(key, keys));
  }
}

bool JsonField::is_null() const { return json_->is_null(); }
bool JsonField::is_text() const { return json_->is_string(); }
bool JsonField::is_list() const { return json_->is_array(); }
bool JsonField::is_object() const { return json_->is_object(); }

bool JsonField::as_bool() const {
  if (!json_->is_boolean()) fail_expecting("true or false");
  return json_->get<bool>();
}

const std::string& JsonField::as_string() const {
  if (!is_text()) fail_expecting("text in quotes");
  return json_->get_ref<const std::string&>();
}

double JsonField::as_real() const {
  if (!json_->is_number()) fail_expecting("a number");
  return json_->get<double>();
}

std::uint64_t JsonField::as_unsigned(std::uint64_t least, std::uint64_t most) const {
  return bounded_number(*this, least, most);
}

std::int64_t JsonField::as_signed(std::int64_t least, std::int64_t most) const {
  return bounded_number(*this, least, most);
}

void JsonField::fail(std::string_view problem) const {
  std::size_t index = 0;
  count_up_to(document_->root, json_, index);
  const std::string line = document_->lines.empty() ? "" : fmt::format(":{}", document_->lines.at(index));
  throw Error("{}{}: {}{}{}", document_->file, line, printable(path_), path_.empty() ? "" : ": ", problem);
}

void JsonField::fail_expecting(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, describe_value(*this)));
}

}  // namespace aieutil
