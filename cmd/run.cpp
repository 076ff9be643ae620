#include "run.hpp"

#include <filesystem>

#include <algorithm>
#include <array>
#include <new>

#include "base/error.hpp"
#include "base/source.hpp"
#include "commands/commands.hpp"
#include "completion/answer.hpp"
#include "line/arguments.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::cmd {
namespace {

struct Handler {
  std::string_view command;
  void (*carry_out)(Invocation&);
};

constexpr std::array handlers{
    Handler{"examine", run_examine},     Handler{"configure", run_configure}, Handler{"record", run_record},
    Handler{"diff", run_diff},           Handler{"check", run_check},         Handler{"list", run_list},
    Handler{"sim load", run_sim_load},   Handler{"sim run", run_sim_run},     Handler{"sim inject", run_sim_inject},
    Handler{"sim reset", run_sim_reset},
};

void dispatch(const std::vector<std::string>& words, Invocation& invocation) {
  if (!words.empty() && words.front() == "__complete")
    return answer_shell(std::span(words).subspan(1), invocation.environment);
  refuse_expanded_braces(words);
  invocation.arguments = parse_arguments(words);
  const Arguments& arguments = invocation.arguments;
  TerminalPage page(invocation.environment.out, invocation.text_style());
  if (arguments.has("help")) return print_help(arguments, page);
  if (arguments.has("version")) return page.raw_line("aieutil " AIEUTIL_VERSION);
  std::ranges::find(handlers, arguments.command->name, &Handler::command)->carry_out(invocation);
}

}  // namespace

std::optional<std::string> Environment::preload_library() const {
  std::error_code missing;
  const std::filesystem::path folder = std::filesystem::canonical(program, missing).parent_path();
  if (missing) return std::nullopt;
  for (const char* place : {".", AIEUTIL_LIBRARY_FOLDER}) {
    std::filesystem::path library = std::filesystem::canonical(folder / place / "libaieutil-preload.so", missing);
    if (!missing) return library;
  }
  return std::nullopt;
}

int run(const std::vector<std::string>& arguments, Environment& environment) {
  Invocation invocation{.environment = environment};
  forget_opened_sources();
  try {
    dispatch(arguments, invocation);
    environment.out.flush();
  } catch (const ClosedPipe&) {
    // The status stands as it was.
  } catch (const UsageError& error) {
    invocation.tell(Severity::error, error.what());
    return exit_usage;
  } catch (const std::bad_alloc&) {
    invocation.fail("out of memory");
  } catch (const std::exception& error) {
    invocation.fail(error.what());
  }
  return invocation.status;
}

}  // namespace aieutil::cmd
