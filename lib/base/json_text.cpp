// Text to `Json` and back: the one user of nlohmann_json.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"

namespace aieutil {
namespace {

/// Tells how far the parser has read, which nlohmann_json reports only for errors.
struct TrackedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* position;
  const char** furthest;

  reference operator*() const { return *position; }
  TrackedIterator& operator++() {
    *furthest = position++;
    return *this;
  }
  bool operator==(const TrackedIterator& other) const { return position == other.position; }
};

class JsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  JsonBuilder(std::string_view text, std::string_view file)
      : text_(text), file_(file), counted_(text.data()), furthest_(text.data()) {}

  Json build() {
    nlohmann::json::sax_parse(TrackedIterator{text_.data(), &furthest_},
                              TrackedIterator{text_.data() + text_.size(), &furthest_}, this);
    return std::move(root_);
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool truth) override { return add(truth); }
  bool number_integer(std::int64_t number) override { return add(number); }
  bool number_unsigned(std::uint64_t number) override { return add(number); }
  bool number_float(double number, const std::string& /*text*/) override { return add(number); }
  bool string(std::string& text) override { return add(std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }

  bool key(std::string& name) override {
    std::get<Json::Object>(open_.back()->value()).emplace_back(std::move(name), Json{});
    return true;
  }

  bool end_object() override {
    refuse_repeated_keys(std::get<Json::Object>(open_.back()->value()));
    return end_array();
  }

  bool end_array() override {
    open_.pop_back();
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view reason = error.what();
    const std::size_t detail = reason.find(" - ");
    reason.remove_prefix(detail == std::string_view::npos ? reason.find(' ') + 1 : detail + 3);
    throw Error("{}:{}: not valid JSON: {}", file_, current_line(), printable(reason.substr(0, 200)));
  }

 private:
  std::uint32_t current_line() {
    line_ += static_cast<std::uint32_t>(std::count(counted_, furthest_, '\n'));
    counted_ = furthest_;
    return line_;
  }

  Json& place(Json value) {
    value.set_line(current_line());
    if (open_.empty()) return root_ = std::move(value);
    Json::Value& parent = open_.back()->value();
    if (auto* elements = std::get_if<Json::Array>(&parent)) return elements->emplace_back(std::move(value));
    return std::get<Json::Object>(parent).back().second = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() == json_depth_limit) {
      throw Error("{}:{}: JSON is nested deeper than the limit of {} levels", file_, current_line(), json_depth_limit);
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  void refuse_repeated_keys(const Json::Object& members) {
    keys_.clear();
    for (const Json::Member& member : members) keys_.emplace_back(member.first, member.second.line());
    std::ranges::sort(keys_);
    const auto first = std::ranges::adjacent_find(keys_, {}, &Key::first);
    if (first == keys_.end()) return;
    throw Error("{}:{}: the key {} was already given on line {}; keep one of them", file_, first[1].second,
                quote(first->first), first->second);
  }

  using Key = std::pair<std::string_view, std::uint32_t>;
  std::string_view text_;
  std::string_view file_;
  const char* counted_;
  const char* furthest_;
  std::uint32_t line_ = 1;
  Json root_;
  std::vector<Json*> open_;
  std::vector<Key> keys_;
};

/// Walks the value and leaves each scalar to nlohmann_json, which saves building a second tree.
class JsonPrinter {
 public:
  JsonPrinter(JsonLayout layout, Output& output) : indent_(static_cast<std::size_t>(layout)), output_(output) {}

  void print(const Json& json) {
    std::visit(*this, json.value());
    output_.write(text_);
  }

  void operator()(std::int64_t number) { text_ += std::to_string(number); }
  void operator()(std::uint64_t number) { text_ += std::to_string(number); }

  void operator()(const std::string& text) {
    const auto plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (std::ranges::all_of(text, plain)) {
      text_.append(1, '"').append(text).append(1, '"');
      return;
    }
    // ASCII only, because a terminal obeys the control characters above 0x7E too.
    text_ += nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  }

  void operator()(const Json::Array& elements) {
    print_container('[', elements.size(), ']', [&](std::size_t index) { std::visit(*this, elements[index].value()); });
  }

  void operator()(const Json::LongList& list) {
    print_container('[', list.size, ']', [&](std::size_t index) { std::visit(*this, list.element(index).value()); });
  }

  void operator()(const Json::Object& members) {
    print_container('{', members.size(), '}', [&](std::size_t index) {
      const Json::Member& member = members[index];
      (*this)(member.first);
      text_ += indent_ != 0 ? ": " : ":";
      std::visit(*this, member.second.value());
    });
  }

  void operator()(const auto& scalar) { text_ += nlohmann::json(scalar).dump(); }

 private:
  template <typename PrintItem>
  void print_container(char opening, std::size_t size, char closing, PrintItem print_item) {
    text_ += opening;
    ++depth_;
    for (std::size_t index = 0; index < size; ++index) {
      if (index != 0) text_ += ',';
      break_line();
      print_item(index);
      if (text_.size() < 1 << 16) continue;
      output_.write(text_);
      text_.clear();
    }
    --depth_;
    if (size != 0) break_line();
    text_ += closing;
  }

  void break_line() {
    if (indent_ != 0) text_.append(1, '\n').append(indent_ * depth_, ' ');
  }

  std::size_t indent_;
  Output& output_;
  std::size_t depth_ = 0;
  std::string text_;
};

}  // namespace

Json parse_json(std::string_view text, std::string_view file) {
  if (trim(text).empty()) throw Error("{} is empty; JSON was expected", file);
  return JsonBuilder(text, file).build();
}

Json read_json(const SharedSource& source, std::uint64_t limit, std::string_view kind) {
  const SharedSource text = as_utf8(memory_source(source->name(), source->read_all(limit, kind)));
  return parse_json(text->head(text->size()), source->name());
}

void write_json(const Json& json, Output& output, JsonLayout layout) {
  JsonPrinter(layout, output).print(json);
  output.write("\n");
}

std::string dump_json(const Json& json, JsonLayout layout) {
  StringOutput output;
  JsonPrinter(layout, output).print(json);
  return output.text();
}

}  // namespace aieutil
