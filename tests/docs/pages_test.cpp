#include <filesystem>

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> pages() {
  std::vector<std::string> paths{source_path("README.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") paths.push_back(entry.path().string());
  }
  return paths;
}

/// The lines of the blocks that are marked `sh`. Those marked `console` need a board or change the machine.
std::string commands_in(const std::string& page) {
  std::string script;
  bool inside = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      inside = line == "```sh";
    } else if (inside) {
      script.append(line).append("\n");
    }
  }
  return script;
}

TEST_CASE("the commands of every page run, top to bottom") {
  for (const std::string& path : pages()) {
    const Shell shell;
    shell.write("page.sh", commands_in(read_file(path)));
    shell.ok(fmt::format("cp -R {0} . && cp -R {0}/* .", shell_word(source_path("examples"))));
    const Outcome outcome = shell.run("bash -e -o pipefail -x page.sh");
    INFO(path, "\n", outcome.err);
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("every link leads to a file, and the README leads to every page") {
  const std::string readme = read_file(source_path("README.md"));
  for (const std::string& path : pages()) {
    const std::string page = read_file(path);
    for (std::size_t at = page.find("]("); at != std::string::npos; at = page.find("](", at + 1)) {
      const std::string target = page.substr(at + 2, page.find_first_of(")#", at) - at - 2);
      INFO(path, ": ", target);
      CHECK((target.starts_with("https://") || fs::exists(fs::path(path).parent_path() / target)));
    }
    const std::string name = fs::path(path).filename().string();
    if (name != "README.md") CHECK(readme == Containing{"(docs/" + name + ")"});
  }
}

}  // namespace
}  // namespace aieutil::testing
