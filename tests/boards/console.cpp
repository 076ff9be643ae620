#include "boards/console.hpp"

#include <cstdlib>

#include "base/json.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "run.hpp"

namespace aieutil::testing {
namespace {

Json value_at(const Json& json, std::span<const std::string_view> keys) {
  if (keys.empty()) return json;
  if (json.is_array()) return json_list(json, [&](const Json& element) { return value_at(element, keys); });
  if (json.is_null()) return json;
  return value_at(JsonField(json, "the output")[keys.front()].json(), keys.subspan(1));
}

}  // namespace

Outcome Console::run(std::string_view line) const {
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' '))
    words.push_back(word.starts_with('~') ? path_of(word.substr(2)) : std::string(word));
  ::setenv("AIEUTIL_STATE_DIR", path_of("state").c_str(), 1);
  StringOutput out;
  StringOutput err;
  cmd::Environment environment{.kernel = kernel_, .out = out, .err = err, .program = build_path("aieutil")};
  const int status = cmd::run(words, environment);
  return {.status = status, .out = out.text(), .err = err.text()};
}

std::string Console::ok(std::string_view line) const {
  Outcome outcome = run(line);
  if (outcome.status != 0) throw Error("`{}` ended with status {}: {}", line, outcome.status, outcome.err);
  return std::move(outcome.out);
}

std::string Console::pick(std::string_view line, std::string_view path) const {
  return dump_json(value_at(parse_json(ok(fmt::format("{} -f json", line)), line)["devices"].elements().at(0).json(),
                            split(path, '.')));
}

std::string traces_left_on(FakeVersal& board) {
  std::vector<std::string> traces = board.partition().changed_registers();
  for (const Resource resource : board.partition().reservations)
    traces.push_back(fmt::format("{} {} of {}", name_of(resource.kind), resource.index, to_string(resource.unit)));
  if (board.partition().attachments() != 0) traces.emplace_back("an attached buffer");
  if (board.kernel.holder_runs()) traces.emplace_back("the holder");
  return join(traces, "\n");
}

}  // namespace aieutil::testing
