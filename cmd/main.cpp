#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/text.hpp"
#include "run.hpp"

namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string locale = aieutil::to_lower(variable(name));
    if (!locale.empty()) return locale.find("utf-8") != std::string::npos || locale.find("utf8") != std::string::npos;
  }
  return false;
}

/// Otherwise the first files that we open would take those numbers, and receive our messages. Each stand-in is opened
/// the wrong way round, so that using it fails as before, and a program that we start finds the descriptor closed.
void occupy_closed_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) < 0)
      ::open("/dev/null", (descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
}

aieutil::TextStyle style_of_standard_output() {
  if (::isatty(STDOUT_FILENO) == 0) return {};
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  // A serial console does not know its size, which is 80 by 24 unless its user says otherwise.
  const auto measure = [](std::size_t reported, const char* name, std::size_t usual) -> std::size_t {
    return reported != 0 ? reported : aieutil::parse_unsigned(variable(name)).value_or(usual);
  };
  const bool capable = variable("TERM") != "dumb";
  return {.terminal_width = measure(size.ws_col, "COLUMNS", 80),
          .terminal_height = measure(size.ws_row, "LINES", 24),
          .colour = capable && variable("NO_COLOR").empty(),
          .unicode = capable && locale_is_utf8()};
}

}  // namespace

int main(int argc, char** argv) {
  using namespace aieutil;
  occupy_closed_standard_descriptors();
  // A closed pipe or a file size limit should fail the write, not kill us with the device still configured.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  DescriptorOutput out(STDOUT_FILENO, "standard output");
  DescriptorOutput err(STDERR_FILENO, "standard error");
  const std::unique_ptr<boards::Kernel> kernel = boards::real_kernel();
  cmd::Environment environment{.kernel = *kernel,
                               .out = out,
                               .err = err,
                               .screen = style_of_standard_output(),
                               .err_is_terminal = ::isatty(STDERR_FILENO) != 0};
  return cmd::run({argv + 1, argv + argc}, environment);
}
