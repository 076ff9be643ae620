#include "base/json.hpp"
#include "base/json_field.hpp"
#include "base/packed_list.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

struct Packable {
  std::string name;
  std::optional<std::uint64_t> number;
  std::vector<std::string> tags;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("number", self.number);
    field("tags", self.tags);
  }
};

/// "list:file:line: element" for each element of "items", and then the rest.
std::string pieces_of(std::string text) {
  std::string pieces;
  const auto take = [&](std::size_t list, const JsonField& element) {
    pieces += fmt::format("{}:{} ", list, error_from([&] { element.fail(element.dump()); }));
  };
  const JsonField rest = read_json_by_element(memory_source("long", std::move(text)), {.key = "items", .take = take});
  return pieces + rest.dump();
}

TEST_CASE("a packed list gives back what it was given, and a copy is left as it was") {
  PackedList<Packable> list;
  for (std::uint64_t index = 0; index < 3000; ++index)
    list.push_back({.name = std::to_string(index % 7), .number = index});
  const PackedList<Packable> copy = list;
  list.update(1, [](Packable& grown) { grown.tags = {"a", "", "b"}; });
  list.update(2, [](Packable& shrunk) { shrunk.number.reset(); });
  list.arrange({2999, 2, 1});
  CHECK(dump_json(to_json(list)) == R"([{"name":"3","number":2999,"tags":[]},{"name":"2","number":null,"tags":[]},)"
                                    R"({"name":"1","number":1,"tags":["a","","b"]}])");
  CHECK(copy.size() == 3000);
  CHECK(copy[2].number == 2);
}

TEST_CASE("a long list prints as the plain list does, at any depth and in any layout") {
  const std::vector<std::vector<int>> rows{{1, 2}, {}, {3}};
  const auto number = [](int value) { return Json::object({{"n", value}}); };
  const Json streamed = {{"a\n", 1},
                         {"b", long_list(rows, [number](const auto& row) { return long_list(row, number); })}};
  const Json plain = {{"a\n", 1}, {"b", json_list(rows, [&](const auto& row) { return json_list(row, number); })}};
  CHECK(dump_json(streamed) == R"({"a\n":1,"b":[[{"n":1},{"n":2}],[],[{"n":3}]]})");
  CHECK(dump_json(streamed, JsonLayout::indented) == dump_json(plain, JsonLayout::indented));
}

TEST_CASE("long lists are read an element at a time, whatever their texts hold") {
  CHECK(
      pieces_of(R"({"a": [1], "items" : [ {"items": [2]},)"
                "\n"
                R"("],\"[\\" ], "b": {"items": []}, "c": {"items": [3]}})") ==
      R"(0:long:1: {"items":[2]} 0:long:2: "],\"[\\" 2:long:2: 3 {"a":[1],"items":[],"b":{"items":[]},"c":{"items":[]}})");
}

TEST_CASE("a mistake in or after a long list is located") {
  for (const char* text : {"{\"items\": [1,\n,2]}", "{\"items\": [1,\nx]}", "{\"items\": [1,\n2",
                           "{\"items\": [1,\n2] x}", "{\"items\": [1,\n]}", "{\"items\": [1\n}}"}) {
    CHECK(error_from([&] { return pieces_of(text); }) == Containing{"long:2: not valid JSON"});
  }
}

}  // namespace
}  // namespace aieutil::testing
