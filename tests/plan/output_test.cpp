// What is shown of plans and sets: text, JSON, completion and the manuals.
#include <algorithm>

#include "base/json.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "plan/completion.hpp"
#include "plan/ini/keys.hpp"
#include "plan/metric_sets.hpp"
#include "render/plan/metric_list.hpp"
#include "render/plan/plan.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

template <typename... Arguments>
std::string page_of(const Arguments&... arguments) {
  StringOutput output;
  TerminalPage page(output, {});
  print(arguments..., page);
  return output.text();
}

std::string completions(std::string_view typed, std::optional<Purpose> purpose = {}) {
  const Design design = sample_design();
  return join(complete_setting(typed, purpose, &design), " ");
}

/// Whether the text has the name, and not merely a longer one that holds it.
bool has_word(std::string_view text, std::string_view word) {
  const auto in_name = [](char letter) {
    return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
  };
  for (std::size_t at = text.find(word, 1); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!in_name(text[at - 1]) && !in_name(text.at(at + word.size()))) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("a plan's text has the tiles, names, events and line of each entry") {
  const Planned planned =
      plan_section(Purpose::profile,
                   "tile_based_aie_metrics={10,0}:{10,1}:stalls\ntile_based_interface_tile_metrics=10:output_stalls");
  CHECK(page_of(planned.plan, Generation::aie_ml) == R"(Profile plan
  Poll interval        : 1.000 ms

  core stalls, from xrt.ini:4
    Events             : MEMORY_STALL, STREAM_STALL, LOCK_STALL, CASCADE_STALL
    Tiles (2)          : (10,3) first, (10,4) second

  interface output_stalls, from xrt.ini:5
    Events             : PORT_STALLED_0, PORT_IDLE_0
    Tiles (1)          : (10,0) out [output channel 2]
)");
}

TEST_CASE("the tiles of a full array are shown as boxes") {
  const Planned planned =
      plan_section(Purpose::profile, "tile_based_aie_metrics=all:stalls;{49,0}:{49,6}:off", board_design("vck190"));
  CHECK(page_of(planned.plan, Generation::aie) == Containing{"Tiles (393)        : (0,1)-(48,8), (49,8) ("});
}

TEST_CASE("a plan's JSON has both lists, and each entry's whole set") {
  const Json json =
      plan_json(plan_section(Purpose::trace, "tile_based_aie_tile_metrics={10,0}:functions").plan, Generation::aie_ml);
  const JsonField plan(json, "plan");
  CHECK(plan["profile"].elements().empty());
  CHECK(dump_json(plan["trace"].elements().at(1).json()) ==
        R"({"column":10,"row":3,"module":"memory","name":"first","metric_set":"functions","direction":null,)"
        R"("channels":[],"events":[{"name":"INSTR_CALL","id":35,"module":"core"},)"
        R"({"name":"INSTR_RETURN","id":36,"module":"core"}],"mode":"event_time","file":"xrt.ini","line":4})");
  CHECK(plan["trace_options"]["buffer_bytes"].as_unsigned() == 8 << 20);
}

TEST_CASE("every set can be planned on every generation that has it") {
  for (const std::string_view board : {"vck190", "vek280", "npu2"}) {
    const Design design = board_design(board);
    for (const settings::Key& key : settings::keys()) {
      if (key.kind != settings::ValueKind::tile_selectors) continue;
      const Purpose purpose = purpose_of(key.section);
      const std::string place = key.module == Module::interface ? "2" : "{2,0}";
      for (const std::string& name : metric_set_names(purpose, key.module, design.geometry.generation)) {
        const std::string line = fmt::format("{}={}:{}{}", key.name, place, name, name == byte_count_set ? ":8" : "");
        INFO(board, " ", line);
        CHECK(!plan_section(purpose, line, design).failed);
      }
    }
  }
}

TEST_CASE("the list of metrics has a line for each set of a generation, within 100 columns") {
  const std::string first = page_of(plan::MetricList{Generation::aie});
  CHECK(first == Containing{"heat_map"});
  CHECK(first.find("memory_stats") == std::string::npos);
  const std::string all = page_of(plan::MetricList{});
  for (const std::string_view line : split(all, '\n')) CHECK(line.size() <= 100);
  for (const MetricSet& set : metric_sets()) CHECK(all == Containing{std::string(set.explanation)});

  const Json json = report_json(plan::MetricList{Generation::aie2p});
  const JsonField heat_map = JsonField(json, "list").elements().at(0);
  CHECK(heat_map["name"].as_string() == "heat_map");
  CHECK(heat_map["events"].elements().at(0)["id"].as_unsigned() == 28);
}

TEST_CASE("completion offers keys, then names from the design, then the sets that fit") {
  CHECK(completions("tile_based_aie_me") ==
        "tile_based_aie_memory_locks= tile_based_aie_memory_metrics= tile_based_aie_memory_watchpoints= "
        "tile_based_aie_metrics=");
  CHECK(completions("start_ty", Purpose::trace) == "start_type=");
  CHECK(completions("start_ty") == "");
  CHECK(completions("trace.start_ty") == "trace.start_type=");
  CHECK(completions("trace.start_type=k") == "trace.start_type=kernel_event0");
  CHECK(completions("graph_based_aie_metrics=top.") ==
        "graph_based_aie_metrics=top.back: graph_based_aie_metrics=top.front:");
  CHECK(completions("graph_based_aie_metrics=top.back:") ==
        "graph_based_aie_metrics=top.back:all: graph_based_aie_metrics=top.back:third:");
  CHECK(completions("tile_based_aie_metrics=all:stalls;{1,2}:he") ==
        "tile_based_aie_metrics=all:stalls;{1,2}:heat_map");
  CHECK(completions("graph_based_memory_tile_metrics=all:far:mem", Purpose::trace) == Containing{"memory_conflicts2"});
  CHECK(completions("tile_based_aie_metrics={1,2}") == "tile_based_aie_metrics={1,2}:");
  CHECK(completions("interface_tile_latency=top:in0:top:d") == "interface_tile_latency=top:in0:top:drain");
  CHECK(complete_setting("graph_based_aie_metrics=", {}, nullptr) ==
        std::vector<std::string>{"graph_based_aie_metrics=all:"});
}

TEST_CASE("the manual page and the docs name every key and every set") {
  std::vector<std::string> names = names_of(settings::keys());
  for (const settings::OldKey& key : settings::old_keys()) names.emplace_back(key.name);
  for (const MetricSet& set : metric_sets()) {
    for (const std::string& name : current_names(set)) names.push_back(name);
    for (const std::string& name : old_names(set)) names.push_back(name);
  }
  for (const std::string_view file : {"man/xrt.ini.5", "docs/selectors.md"}) {
    const std::string text = read_file(source_path(file));
    for (const std::string& name : names) {
      INFO(file, " lacks ", name);
      CHECK(has_word(text, name));
    }
  }
}

}  // namespace aieutil::testing
