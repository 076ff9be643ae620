#include "base/text.hpp"
#include "outcomes.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {
namespace {

using diagnosis::ArrayMap;

std::string drawn(const ArrayMap& map, TextStyle style = {}) {
  StringOutput output;
  TerminalPage page(output, style);
  draw(map, page);
  return output.text();
}

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  for (const std::string_view line : split(text, '\n')) widest = std::max(widest, display_width(line));
  return widest;
}

ArrayMap full_vck190() {
  ArrayMap map{.geometry = find_board("vck190")->geometry, .title = "busy", .errors = {tile_at(49, 8)}};
  for (unsigned tile = 0; tile < 400; ++tile) map.percents[tile_at(tile / 8, 1 + tile % 8)] = tile / 4;
  return map;
}

}  // namespace

TEST_CASE("0, not measured, unused and an error all look different in plain ASCII") {
  const ArrayMap map{
      .title = "work",
      .percents = {{tile_at(4, 0), 0.0}, {tile_at(4, 1), 100.0}, {tile_at(5, 1), std::nullopt}, {tile_at(6, 1), 0.2}},
      .errors = {tile_at(4, 1)}};
  CHECK(drawn(map) == Containing{"   1  ##100!?     ::<1\n"
                                 "   0  __0   .     .\n"
                                 "      4     5     6\n"});
}

TEST_CASE("a whole VCK190 fits 120 columns, and 80 where the screen has no more") {
  CHECK(widest_line(drawn(full_vck190())) <= 120);
  CHECK(widest_line(drawn(full_vck190(), {.terminal_width = 120, .unicode = true})) <= 120);
  CHECK(widest_line(drawn(full_vck190(), {.terminal_width = 80})) <= 80);
  CHECK(drawn(full_vck190(), {.terminal_width = 80}) == Containing{"#!\n"});
}

TEST_CASE("the plain form is ASCII, and only colour brings escape codes") {
  const auto is_plain = [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); };
  CHECK(std::ranges::all_of(drawn(full_vck190()), is_plain));
  CHECK(drawn(full_vck190(), {.unicode = true}).find('\x1b') == std::string::npos);
  CHECK(drawn(full_vck190(), {.colour = true}) == Containing{"\x1b[38;5;"});
}

TEST_CASE("--map shades by a metric or by any counted event, and marks the tiles with errors") {
  DiagnosisRig rig(TwoKernels{.second_conflicts = 500}.workload().fault(10, tile_at(2, 3), "DM_ECC_ERROR_2BIT"));
  const diagnosis::Evidence evidence = rig.watch_for_verdict().run().evidence();
  for (const char* metric : {"memory_stall", "Memory_Stall"}) {
    const ArrayMap map = *map_array(evidence, rig.context, {.map_metric = metric});
    CHECK(map.percents.at(tile_at(2, 3)) == 0.0);
    CHECK(*map.percents.at(tile_at(3, 3)) == doctest::Approx(49).epsilon(0.02));
    CHECK(map.percents.at(tile_at(2, 0)) == std::nullopt);
    CHECK(map.errors == std::set{tile_at(2, 3)});
  }
  CHECK(map_array(evidence, rig.context, {.map_metric = "PORT_RUNNING_0"})->percents.at(tile_at(2, 0)) > 9.0);
  CHECK(error_from([&] { return map_array(evidence, rig.context, {.map_metric = "wrok"}); }) ==
        Containing{"did you mean 'work'"});
}

}  // namespace aieutil::testing
