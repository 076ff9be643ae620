#include "base/json.hpp"
#include "arch/coordinates.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

struct Sample {
  Unit unit;
  std::optional<std::string> note;
  std::vector<std::int16_t> numbers;

  static void fields(auto& self, auto& field) {
    field("unit", self.unit);
    field("note", self.note);
    field("numbers", self.numbers);
  }
};

Sample read_sample(std::string_view text) { return from_json<Sample>(parse_json(text, "s.json")); }

TEST_CASE("a value is written and read from one list of fields") {
  const std::string text = R"({"unit":{"column":3,"row":1,"module":"memory_tile"},"note":null,"numbers":[-2,7]})";
  const Sample sample = read_sample(text);
  CHECK(sample.unit == Unit{tile_at(3, 1), Module::memory_tile});
  CHECK(sample.numbers == std::vector<std::int16_t>{-2, 7});
  CHECK(dump_json(to_json(sample)) == text);
}

TEST_CASE("a wrong field is named with its line, its path and what was found") {
  CHECK(error_from([] { read_sample("{\"unit\": {\n\"column\": 300\n, \"row\": 1, \"module\": \"core\"}}"); }) ==
        "s.json:2: unit.column: expected a whole number from 0 to 255, found 300");
  CHECK(error_from([] { read_sample("{}"); }) == "s.json:1: the field 'unit' is missing");
}

TEST_CASE("broken, ambiguous and bottomless JSON is refused with a line") {
  CHECK(error_from([] { read_sample("{\n\"a\": 1,\n}"); }) == Containing{"s.json:3: not valid JSON"});
  CHECK(error_from([] { read_sample("{\"a\": 1,\n\"a\": 2}"); }) ==
        Containing{"s.json:2: the key 'a' was already given"});
  CHECK(error_from([] { read_sample(std::string(100000, '[')); }) == Containing{"limit of 64 levels"});
}

TEST_CASE("optionals, strong numbers and named enums convert by themselves, and what is no number is null") {
  CHECK(dump_json(Json::array({std::optional<Tile>(), std::optional(tile_at(3, 1)), ArrayColumn{7}, Module::core,
                               std::nan("")})) == R"([null,{"column":3,"row":1},7,"core",null])");
  CHECK(plain_text(std::nan("")).empty());
}

TEST_CASE("an object of very many keys keeps their order and their lines") {
  std::string text = "{";
  for (int key = 30000; key > 0; --key) text += fmt::format("\"{}\": [0],\n", key);
  const JsonField root = parse_json(text + "\"last\": 1}", "s.json");
  CHECK(root.members().front().first == "30000");
  CHECK(error_from([&] { return root["last"].as_bool(); }) == Containing{"s.json:30001: last: expected true or false"});
}

TEST_CASE("text stays text in JSON") {
  CHECK(dump_json("a\"b\\\n\x1b\xc2\x9b\xff") == R"("a\"b\\\n\u001b\u009b\ufffd")");
  CHECK(dump_json(Json::object({{"a", Json::array()}, {"b", 1.5}}), JsonLayout::indented) ==
        "{\n  \"a\": [],\n  \"b\": 1.5\n}");
}

}  // namespace
}  // namespace aieutil::testing
