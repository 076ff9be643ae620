#include "render/writers/xbutil_json.hpp"

#include "base/text.hpp"

namespace aieutil {
namespace {

void make_all_strings(Json& json) {
  if (json.is_structured() && !json.empty()) {
    for (Json& part : json) make_all_strings(part);
  } else if (!json.is_binary()) {
    json = json.is_structured() ? "" : printable(plain_text(json));
  }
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

void write_as_xbutil(Json json, Output& output) {
  SlashEscaper escaper(output);
  make_all_strings(json);
  write_json(json, escaper, JsonLayout::as_xbutil, make_all_strings);
  output.write("\n");
}

}  // namespace aieutil
