#include <algorithm>

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// A name that does harm if any shell takes it for code or a pattern.
constexpr std::string_view odd_design = R"json({"aie_metadata": {
  "driver_config": {"hw_gen": 2, "num_columns": 38, "num_rows": 11, "aie_tile_row_start": 3, "aie_tile_num_rows": 8,
                    "mem_tile_row_start": 1, "mem_tile_num_rows": 2, "column_shift": 25, "row_shift": 20},
  "EventGraphs": {"graph0": {"name": "g", "core_columns": [1], "core_rows": [0]}},
  "TileMapping": {"AIEKernelToTileMapping": [
    {"graph": "g", "tile": "aie", "column": 1, "row": 0, "function": "f.k[0]$(>harm)`>harm`*"}]}}})json";

std::string offered(const Shell& shell, std::string_view line) {
  std::string text = shell.ok("aieutil __complete zsh " + shell_word(line));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

TEST_CASE("completion follows the line: commands, flags, reports, formats, devices and names") {
  const Shell shell;
  CHECK(offered(shell, "aieutil ") == "words examine configure record diff check list sim ");
  CHECK(offered(shell, "xbutil --verbose sim r") == "words run reset ");
  CHECK(offered(shell, "aieutil examine -r trace t") == "words timestamp ");
  CHECK(offered(shell, "aieutil diff -f ") == "words text json html csv ");
  CHECK(offered(shell, "aieutil examine --board=np") ==
        "words --board=npu1 --board=npu2 --board=npu4 --board=npu5 --board=npu6 ");
  CHECK(offered(shell, "aieutil examine --events ACTIVE,LOCK_ST") == "words ACTIVE,LOCK_STALL ");
  CHECK(offered(shell, "aieutil examine -i a ") == "files ");
  CHECK(offered(shell, "aieutil examine -d ") == "words ");
  shell.ok("aieutil sim load pipeline");
  CHECK(offered(shell, "aieutil examine -d ") == "words sim 0 ");
  CHECK(offered(shell, "aieutil configure profile --set graph_based_aie_metrics=d") ==
        "beginnings graph_based_aie_metrics=demo: ");
}

TEST_CASE("a real Tab completes in each real shell, and an odd name stays text [case 39]") {
  for (const std::string name : {"bash", "zsh", "fish", "tcsh"}) {
    CAPTURE(name);
    const Shell shell;
    if (!shell.has_tools("tmux " + name)) continue;
    shell.write("design.json", odd_design);
    shell.ok("aieutil sim load pipeline");
    // Tcsh completes no word that has a brace.
    const std::string tiles =
        fmt::format(fmt::runtime(name == "tcsh" ? "{0}1' {0}10,0:sta'" : "{0}\\{{1' {0}{{10,0}}:sta'"),
                    "'aieutil configure profile --set tile_based_aie_metrics=");
    const std::string words = shell.ok(fmt::format(
        "{} {} {} 'xbutil exa' 'aieutil examine -r error pro' 'aieutil examine --design des' "
        "'aieutil configure profile --set graph_based_aie_metrics=demo:fir:hea' "
        "'aieutil configure profile --design design.json --set graph_based_aie_metrics=g:k' {}",
        shell_word(source_path("tests/cmd/press-tab")), name, shell_word(source_path("completions")), tiles));
    const std::vector<std::string_view> lines = split(trim(words), '\n');
    REQUIRE(lines.size() == 7);
    const std::string selector = name == "tcsh" ? "|tile_based_aie_metrics=10,0:" : "|tile_based_aie_metrics={10,0}:";
    CHECK(lines[5] == Containing{selector});
    CHECK(lines[6] == Containing{selector + "stalls|"});
    CHECK(lines[0] == "xbutil|examine|^|");
    CHECK(lines[1] == "aieutil|examine|-r|error|profile|^|");
    CHECK(lines[2] == "aieutil|examine|--design|design.json|^|");
    CHECK(lines[3] == Containing{"|graph_based_aie_metrics=demo:fir:heat_map"});
    CHECK(lines[4] == Containing{"|graph_based_aie_metrics=g:k[0]$(>harm)`>harm`*:"});
    CHECK(shell.run("test -e harm").status == 1);
  }
}

TEST_CASE("loading a completion script prints nothing [case 39]") {
  const Shell shell;
  for (const auto& [command, script] : {std::pair{"bash --norc", "aieutil.bash"},
                                        {"zsh -f", "_aieutil"},
                                        {"fish --no-config", "aieutil.fish"},
                                        {"tcsh -f", "aieutil.tcsh"}}) {
    if (!shell.has_tools(split(command, ' ').front())) continue;
    const Outcome outcome =
        shell.run(fmt::format("HOME=$PWD {} -c 'source {}/{}'", command, source_path("completions"), script));
    CHECK(outcome.status == 0);
    CHECK(outcome.out + outcome.err == "");
  }
}

}  // namespace
}  // namespace aieutil::testing
