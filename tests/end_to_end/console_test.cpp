// A board's console: 80 columns by 24 lines.

#include "base/text.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// What a command shows on a terminal that does not know its size, as a serial line does not.
std::string on_console(const Shell& shell, std::string_view command) {
  std::string text = shell.ok(
      fmt::format("env -u COLUMNS -u LINES TERM=dumb script -qec {} /dev/null </dev/null", shell_word(command)));
  std::erase(text, '\r');
  return text;
}

std::string too_wide(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (display_width(line) > 80) lines.append(line).append("\n");
  }
  return lines;
}

TEST_CASE("no report is wider than a console, and --watch is no taller") {
  const Shell shell;
  if (!shell.has_tools("script")) return;
  shell.ok(fmt::format("aieutil sim load pipeline && aieutil configure --ini {}",
                       shell_word(source_path("examples/xrt.ini"))));
  const std::string watched =
      on_console(shell, "aieutil examine -r profile bottleneck error --watch 0.00002 --duration 0.00002");
  CHECK(split(trim(watched), '\n').size() <= 23);
  CHECK(too_wide(watched) == "");
  for (const char* figure : {"MB/s", "limited by kernel fir", "Asynchronous Errors"})
    CHECK(watched == Containing{figure});
  CHECK(too_wide(on_console(
            shell,
            "exec 2>notes; aieutil examine -r all trace --verbose; aieutil configure --show; aieutil list metrics; "
            "aieutil list workloads; aieutil examine --help")) == "");
}

TEST_CASE("a table that is too wide gives up its bars, and is then cut into parts that lose nothing") {
  TextTable table{
      .columns = {{"Name"}, {"Tile"}, {"First figure", Align::right}, {""}, {"Second figure", Align::right}}};
  table.rows.push_back({"a_long_name", tile_at(1, 2), "1", Cell::bar(50), "2"});
  const auto drawn = [&](std::size_t width) {
    StringOutput output;
    TerminalPage(output, {.terminal_width = width}).table(table);
    return output.text();
  };
  CHECK(drawn(61) == Containing{"  a_long_name  (1,2)             1  #####.....              2\n"});
  CHECK(drawn(60) == Containing{"  a_long_name  (1,2)             1              2\n"});
  CHECK(drawn(48) ==
        "  Name         Tile   First figure\n"
        "  a_long_name  (1,2)             1\n\n"
        "  Name         Tile   Second figure\n"
        "  a_long_name  (1,2)              2\n");
}

TEST_CASE("a selector that the shell has expanded is shown as it should be typed") {
  const Shell shell;
  const auto told = [&](std::string_view words) { return shell.run(fmt::format("bash -c 'aieutil {}'", words)).err; };
  CHECK(told("configure --set tile_based_aie_metrics={25,0}:stalls") ==
        Containing{"--set 'tile_based_aie_metrics={25,0}:stalls'"});
  CHECK(told("record -o x --set=tile_based_aie_metrics={1,1}:{3,2}:stalls") ==
        Containing{"--set 'tile_based_aie_metrics={1,1}:{3,2}:stalls'"});
  CHECK(told("examine -r trace --tile {10,3}") == Containing{"write 10,3"});
}

}  // namespace
}  // namespace aieutil::testing
