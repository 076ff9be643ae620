// Public builds. Their expected.json was derived from their MLIR or metadata, never from the binary.

#include <doctest/doctest.h>

#include <filesystem>
#include <set>

#include "compiled/sample_build.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

using Facts = std::set<std::string>;

/// Ours has "column" and "row", and expected.json has "tile".
std::string tile_fact(const Json& item) {
  return (item.contains("tile") ? item["tile"] : Json::array({item["column"], item["row"]})).dump();
}

/// Its place and these members.
std::string fact_of(const Json& item, std::initializer_list<const char*> keys) {
  if (item.is_null()) return " none";
  std::string fact = " " + tile_fact(item);
  for (const char* key : keys) fact += " " + item.at(key).dump();
  return fact;
}

std::string flow_fact(const Json& flow) {
  return fact_of(flow["source"], {"port", "channel"}) + fact_of(flow["destination"], {"port", "channel"}) + " id " +
         flow["packet_id"].dump();
}

std::string descriptor_fact(const Json& each) {
  return fact_of(each, {"id", "address", "bytes", "next"}) + fact_of(each["acquire"], {"lock", "value"}) +
         fact_of(each["release"], {"lock", "value"});
}

std::string lock_fact(const Json& lock) { return fact_of(lock, {"lock", "initial", "name"}); }

std::string transfer_fact(const Json& each) {
  return each.value("trace", false) ? "" : fact_of(each, {"direction", "channel", "bytes"});
}

std::string core_fact(const Json& core) { return core.is_array() ? core.dump() : tile_fact(core); }

Facts facts_of(const Json& list, std::string (*fact)(const Json&)) {
  Facts facts;
  for (const Json& item : list) facts.insert(fact(item));
  facts.erase("");
  return facts;
}

std::string missing_from(const Facts& facts, const Facts& wanted) {
  std::string missing;
  for (const std::string& fact : wanted) missing += facts.contains(fact) ? "" : fact + "\n";
  return missing;
}

void check_lists(const Json& ours, const Json& expected) {
  using Fact = std::string (*)(const Json&);
  for (const auto& [key, fact] : {std::pair<const char*, Fact>{"flows", flow_fact},
                                  {"locks", lock_fact},
                                  {"descriptors", descriptor_fact},
                                  {"host_transfers", transfer_fact},
                                  {"cores", core_fact}}) {
    if (!expected.contains(key) || !ours.contains(key)) continue;
    const std::string list = key;
    INFO(list);
    const Facts found = facts_of(ours[key], fact);
    const Facts wanted = facts_of(expected[key], fact);
    CHECK(missing_from(found, wanted) == "");
    CHECK(missing_from(wanted, found) == "");
  }
}

void check_cascades(const Json& ours, const Json& expected) {
  Facts found;
  for (const Json& core : ours["cores"]) {
    const Json& sides = core["cascade"];
    if (!sides.is_null())
      found.insert(" " + tile_fact(core) + " " + sides["input"].dump() + " " + sides["output"].dump());
  }
  CHECK(found == facts_of(expected, [](const Json& each) { return fact_of(each, {"input", "output"}); }));
}

void check_fifos(const Json& ours, const Json& expected) {
  Facts found;
  Facts wanted;
  for (const Json& flow : ours["flows"]) {
    if (flow["source"]["port"] == "Ctrl") continue;
    found.insert(flow["name"].dump() + tile_fact(flow["source"]) + tile_fact(flow["destination"]));
  }
  for (const Json& fifo : ours["shared_fifos"]) {
    found.insert(fifo["name"].dump() + tile_fact(fifo["producer"]) + tile_fact(fifo["consumer"]));
  }
  for (const Json& fifo : expected) {
    for (const Json& consumer : fifo["consumers"])
      wanted.insert(fifo["name"].dump() + fifo["producer"].dump() + consumer.dump());
  }
  CHECK(missing_from(found, wanted) == "");
  CHECK(missing_from(wanted, found) == "");
}

/// What the flows reach of the world outside, against the ports of the compiler's metadata.
void check_ports(const std::string& name, const Json& ours, const Json& expected) {
  Facts found;
  Facts wanted;
  for (const Json& flow : ours["flows"]) {
    for (const std::string side : {"source", "destination"}) {
      const Json& end = flow[side];
      if (end["row"] != 0 || (end["port"] != "DMA" && end["port"] != "South")) continue;
      found.insert(fmt::format("{} {} {} {}", end["column"].dump(), side, end["port"].get<std::string>(),
                               end["channel"].dump()));
    }
  }
  for (const Json& dma : expected["interface_dma"]) {
    const char* side = dma["direction"] == "MM2S" ? "source" : "destination";
    wanted.insert(fmt::format("{} {} DMA {}", dma["column"].dump(), side, dma["channel"].dump()));
  }
  for (const Json& port : expected["pl_ports"]) {
    const char* side = port["direction"] == "in" ? "source" : "destination";
    wanted.insert(fmt::format("{} {} South {}", port["column"].dump(), side, port["south_port"].dump()));
  }
  // The note in this case's expected.json says that the channel has no route.
  CHECK(missing_from(found, wanted) == (name == "versal-aieml-one-core" ? "7 destination DMA 1\n" : ""));
  CHECK(missing_from(wanted, found) == "");
}

void check_loads(const Json& ours, const Json& expected) {
  const Json& main = expected["main_sequence"];
  CHECK(ours["loads"] == main["loads"]);
  CHECK((ours["bytes_in"] == main["bytes_in"] && ours["bytes_out"] == main["bytes_out"]));
  Json setups = ours["other_configurations"];
  setups.push_back(ours);
  setups.back().erase("host_transfers");
  std::size_t checked = 0;
  for (const Json& setup : setups) {
    const std::string name = setup["configuration"];
    if (!expected["designs"].contains(name)) continue;
    check_lists(setup, expected["designs"][name]);
    ++checked;
  }
  CHECK(checked == expected["designs"].size());
}

TEST_CASE("each named public design is what its sources say") {
  const std::optional<std::string> root = designs_path("");
  if (!root) return;
  unsigned cases = 0;
  for (const auto& folder : std::filesystem::directory_iterator(*root)) {
    if (!std::filesystem::exists(folder.path() / "expected.json")) continue;
    const std::string name = folder.path().filename().string();
    INFO(name);
    ++cases;
    const Json expected = Json::parse(read_file(folder.path() / "expected.json"));
    const Json ours = described(read_design(design_files({folder.path().string()})));
    check_lists(ours, expected);
    for (const char* key : {"bytes_in", "bytes_out"}) {
      // A case without instructions has 0 there, where ours is not known.
      if (expected.contains(key)) CHECK(ours[key] == (expected[key] == 0 ? Json() : expected[key]));
    }
    if (expected.contains("cascade")) check_cascades(ours, expected["cascade"]);
    if (expected.contains("fifos")) check_fifos(ours, expected["fifos"]);
    if (expected.contains("interface_dma")) check_ports(name, ours, expected);
    if (expected.contains("designs")) check_loads(ours, expected);
  }
  CHECK(cases == 12);
}

TEST_CASE("every other public design opens") {
  for (const auto& [group, count] : {std::pair("working", 113), {"unproven", 119}}) {
    const std::optional<std::string> root = designs_path(group);
    if (!root) return;
    int opened = 0;
    for (const auto& folder : std::filesystem::directory_iterator(*root)) {
      INFO(folder.path().string());
      std::vector<SharedSource> files;
      for (const auto& file : std::filesystem::directory_iterator(folder)) files.push_back(open_source(file.path()));
      const Design design = read_design(files);
      CHECK(!design.compiled->configurations.at(0).writes.empty());
      CHECK(design.compiled->sequences.size() == files.size() - 1);
      // Most are variants of a few, and describing all is slow in a build for debugging.
      if (++opened % 16 == 0) CHECK(!overview::describe(design).setups.at(0).flows.empty());
    }
    CHECK(opened == count);
  }
}

}  // namespace
}  // namespace aieutil::testing
