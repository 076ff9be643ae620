#include "render/writers/xbutil_json.hpp"

#include "base/text.hpp"

namespace aieutil {
namespace {

Json all_strings(Json json) {
  Json::Value& value = json.value();
  if (auto* members = std::get_if<Json::Object>(&value)) {
    for (Json::Member& member : *members) member.second = all_strings(std::move(member.second));
    return members->empty() ? "" : std::move(json);
  }
  if (auto* elements = std::get_if<Json::Array>(&value)) {
    for (Json& element : *elements) element = all_strings(std::move(element));
    return elements->empty() ? "" : std::move(json);
  }
  if (const auto* list = std::get_if<Json::LongList>(&value)) {
    if (list->size == 0) return "";
    return Json::LongList{list->size, [made = list->element](std::size_t index) { return all_strings(made(index)); }};
  }
  if (const auto* text = std::get_if<std::string>(&value)) return printable(*text);
  return json.is_null() ? "" : dump_json(json);
}

/// xbutil writes each slash as "\/". In JSON a slash can only stand inside a string.
class SlashEscaper final : public Output {
 public:
  explicit SlashEscaper(Output& output) : output_(output) {}

  void write(std::string_view bytes) override {
    for (std::size_t slash = bytes.find('/'); slash != std::string_view::npos; slash = bytes.find('/')) {
      output_.write(bytes.substr(0, slash));
      output_.write("\\/");
      bytes.remove_prefix(slash + 1);
    }
    output_.write(bytes);
  }

 private:
  Output& output_;
};

}  // namespace

void write_as_xbutil(const Json& json, Output& output) {
  SlashEscaper escaper(output);
  write_json(all_strings(json), escaper, JsonLayout::as_xbutil);
  output.write("\n");
}

}  // namespace aieutil
