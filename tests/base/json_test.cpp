#include "arch/coordinates.hpp"
#include "base/json_mapping.hpp"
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

Sample read_sample(std::string_view text) {
  const Json json = parse_json(text, "s.json");
  return from_json<Sample>(JsonField(json, "s.json"));
}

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

TEST_CASE("text stays text in JSON") {
  CHECK(dump_json("a\"b\\\n\x1b\xc2\x9b\xff") == R"("a\"b\\\n\u001b\u009b\ufffd")");
  CHECK(dump_json(Json::object({{"a", Json::array()}, {"b", 1.5}}), JsonLayout::indented) ==
        "{\n  \"a\": [],\n  \"b\": 1.5\n}");
}

}  // namespace
}  // namespace aieutil::testing
