// A capture's timestamps, written and read one at a time.
#include "base/json.hpp"
#include "base/json_field.hpp"
#include "formats/timestamps/log_builder.hpp"
#include "formats/timestamps/read.hpp"

namespace aieutil::timestamps {
namespace {

/// As `to_json`, with the buffers and their stamps as long lists.
template <typename Part>
Json streamed_json(const Part& part) {
  if constexpr (std::is_same_v<Part, std::vector<StampBuffer>> || std::is_same_v<Part, std::vector<Stamp>>) {
    return long_list(part, streamed_json<typename Part::value_type>);
  } else if constexpr (std::is_same_v<Part, StampLog> || std::is_same_v<Part, StampBuffer>) {
    Json object = Json::object();
    auto write = [&object](const char* key, const auto& member) { object[key] = streamed_json(member); };
    Part::fields(part, write);
    return object;
  } else {
    return to_json(part);
  }
}

}  // namespace

Json stored_json(const StampLog& log) { return streamed_json(log); }

StampLog read_stored_stamps(const SharedSource& source) {
  const std::string name = source->name();
  std::vector<std::vector<Stamp>> lists;
  std::size_t stamps = 0;
  const auto take = [&](std::size_t list, const JsonField& element) {
    check_limits(name, ++stamps, list);
    lists.resize(list + 1);
    lists[list].push_back(from_json<Stamp>(element));
  };
  const JsonField root = read_json_by_element(source, {.key = "stamps", .take = take});
  auto log = from_json<StampLog>(root);
  // Lists are matched with buffers by their order, so each buffer must have one.
  for (const JsonField& buffer : root["buffers"].elements()) (void)buffer["stamps"].elements();
  if (lists.size() > log.buffers.size()) root.fail("there are more lists of stamps than buffers");
  for (std::size_t list = 0; list < lists.size(); ++list) log.buffers[list].stamps = std::move(lists[list]);
  return log;
}

}  // namespace aieutil::timestamps
