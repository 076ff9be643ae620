#include "support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/json.hpp"

namespace aieutil::testing {

Outcome Shell::run(std::string_view command) const {
  const std::string script = fmt::format(
      "cd {0} && unset XRT_INI_PATH SDACCEL_INI_PATH && export AIEUTIL_STATE_DIR={0}/.state PATH={1}:\"$PATH\" && "
      "( {2}\n) </dev/null >.out 2>.err",
      shell_word(path()), shell_word(build_path("")), command);
  const int status = std::system(script.c_str());
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(path_of(".out")),
          .err = read_file(path_of(".err"))};
}

std::string Shell::ok(std::string_view command) const {
  Outcome outcome = run(command);
  if (outcome.status != 0) throw Error("`{}` ended with status {}: {}", command, outcome.status, outcome.err);
  return std::move(outcome.out);
}

bool Shell::has_tools(std::string_view names) const {
  if (run(fmt::format("for name in {}; do command -v $name || exit 1; done", names)).status == 0) return true;
  skip_test(fmt::format("it needs {}", names));
  return false;
}

Json Shell::json(std::string_view command) const { return parse_json(ok(command), command).json(); }

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

}  // namespace aieutil::testing
