#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "line/grammar.hpp"
#include "reports/catalogue.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

using FlagNames = std::set<std::string>;

/// The word after each `marker` in the lines that begin with one of `starts`.
FlagNames words_after(std::string_view text, std::string_view marker, std::initializer_list<std::string_view> starts) {
  FlagNames names;
  for (const std::string_view line : split(text, '\n')) {
    if (std::ranges::none_of(starts, [&](std::string_view start) { return line.starts_with(start); })) continue;
    for (std::size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker, at + 1)) {
      const std::string_view rest = line.substr(at + marker.size());
      names.emplace(rest.substr(0, rest.find(' ')));
      if (!line.starts_with('.')) break;  // In help, the rest of the line is prose.
    }
  }
  return names;
}

std::string manual_section(const std::string& manual, std::string_view title) {
  const std::size_t begin = manual.find(fmt::format("\n.Ss {}\n", title));
  REQUIRE(begin != std::string::npos);
  const std::size_t end = std::min(manual.find("\n.Ss ", begin + 1), manual.find("\n.Sh ", begin + 1));
  return manual.substr(begin, end - begin);
}

std::string listed(const FlagNames& names) { return join(std::vector(names.begin(), names.end()), " "); }

TEST_CASE("help, manual and completion name the same flags for every command [case 39]") {
  const Shell shell;
  const std::string manual = read_file(source_path("man/aieutil.1"));
  for (const cmd::Command& command : cmd::commands()) {
    CAPTURE(command.name);
    const std::string help = shell.ok(fmt::format("aieutil {} --help", command.name));
    const std::string section = manual_section(manual, command.name);
    const std::string in_help = listed(words_after(help, " --", {"  -", "      --"}));
    CHECK(in_help ==
          listed(words_after(section + manual_section(manual, "Options of every command"), "Fl -", {".It"})));
    CHECK(in_help == listed(words_after(shell.ok(fmt::format("aieutil __complete zsh 'aieutil {} --'", command.name)),
                                        "--", {"--"})));
    CHECK(help == Containing{fmt::format("Examples\n  aieutil {}", command.name)});
    for (const std::string& format : command.formats) CHECK(section == Containing{" " + format});
  }
}

TEST_CASE("help and manual name every report") {
  const std::string help = Shell().ok("aieutil examine --help");
  const std::string section = manual_section(read_file(source_path("man/aieutil.1")), "Reports");
  FlagNames in_manual = words_after(section, "Cm ", {".It"});
  in_manual.merge(words_after(section, ", ", {".It"}));
  FlagNames ours{"all"};
  for (const examine::ReportInfo& report : examine::report_catalogue()) {
    CHECK(help == Containing{fmt::format("\n  {} ", report.name)});
    ours.emplace(report.name);
  }
  CHECK(listed(in_manual) == listed(ours));
}

TEST_CASE("the manual pages are clean") {
  const Shell shell;
  if (!shell.has_tools("mandoc")) return;
  CHECK(shell.run(fmt::format("cd {} && mandoc -Tlint aieutil.1 xrt.ini.5", shell_word(source_path("man")))).out == "");
}

}  // namespace
}  // namespace aieutil::testing
