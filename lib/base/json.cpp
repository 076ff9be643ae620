// The one file that instantiates the serializer of nlohmann_json.
#include "base/json.hpp"

#include <algorithm>

namespace aieutil {
namespace {

bool holds_long_list(const Json& json) {
  return json.is_binary() || (json.is_structured() && std::any_of(json.begin(), json.end(), holds_long_list));
}

/// Opens the containers that lead to a long list, and leaves all else to the library.
struct Streamer {
  Output& output;
  std::size_t indent;
  void (*restyle)(Json&);

  /// `margin` is what begins a line at this depth.
  void write(const Json& json, const std::string& margin) const {
    if (!holds_long_list(json)) return write_whole(json, margin);
    const std::string inner = margin + std::string(indent, ' ');
    bool first = true;
    const auto begin_item = [&] { output.write(std::exchange(first, false) ? inner : ',' + inner); };
    output.write(json.is_object() ? "{" : "[");
    if (json.is_binary()) {
      LongList list{};
      std::memcpy(&list, json.get_binary().data(), sizeof list);
      for (std::size_t index = 0; index < list.size; ++index) {
        Json element = list.element(json.get_binary().data() + sizeof list, index);
        if (element.is_null()) continue;
        if (restyle != nullptr) restyle(element);
        begin_item();
        write(element, inner);
      }
    } else {
      for (auto item = json.begin(); item != json.end(); ++item) {
        begin_item();
        if (json.is_object()) output.write(dump_json(item.key()) + (indent == 0 ? ":" : ": "));
        write(*item, inner);
      }
    }
    output.write(margin + (json.is_object() ? '}' : ']'));
  }

  void write_whole(const Json& json, const std::string& margin) const {
    // ASCII only, because a terminal obeys the control characters above 0x7E too.
    const std::string text =
        json.dump(indent == 0 ? -1 : static_cast<int>(indent), ' ', true, Json::error_handler_t::replace);
    std::string shifted;
    std::size_t at = 0;
    for (std::size_t end = 0; (end = text.find('\n', at)) != std::string::npos; at = end + 1)
      shifted.append(text, at, end - at).append(margin);
    output.write(shifted.append(text, at));
  }
};

void stream(const Json& json, Output& output, JsonLayout layout, void (*restyle)(Json&)) {
  Streamer{output, static_cast<std::size_t>(layout), restyle}.write(json, layout == JsonLayout::one_line ? "" : "\n");
}

}  // namespace

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

void assign_text(Json& json, std::string_view text) { json = text; }

void add_member(Json& object, std::string_view key, Json value) { object[std::string(key)] = std::move(value); }

void write_json(const Json& json, Output& output, JsonLayout layout, void (*restyle)(Json&)) {
  stream(json, output, layout, restyle);
  output.write("\n");
}

std::string dump_json(const Json& json, JsonLayout layout) {
  StringOutput output;
  stream(json, output, layout, nullptr);
  return output.text();
}

std::string plain_text(const Json& scalar) {
  if (scalar.is_string()) return scalar.get_ref<const std::string&>();
  std::string text = dump_json(scalar);
  return text == "null" ? "" : text;
}

}  // namespace aieutil
