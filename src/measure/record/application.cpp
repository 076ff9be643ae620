#include "measure/record/application.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::record {
namespace {

std::vector<char*> as_argument_vector(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
  std::vector<std::string> environment = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const auto sets_it = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::ranges::none_of(variables, sets_it)) environment.emplace_back(text);
  }
  return environment;
}

}  // namespace

Application::Application(const std::vector<std::string>& command, const std::vector<std::string>& variables) {
  std::vector<std::string> words = command;
  std::vector<std::string> environment = environment_with(variables);
  // We ignore these two, and a program would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  // If whoever started us ignores this, the kernel would discard the program's status.
  std::signal(SIGCHLD, SIG_DFL);
  const int failure = ::posix_spawnp(&process_, words.front().c_str(), nullptr, &attributes,
                                     as_argument_vector(words).data(), as_argument_vector(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  if (failure != 0) throw system_error("cannot run " + quote(command.front()), failure);
}

std::optional<int> Application::status() {
  int raw = 0;
  if (!status_ && ::waitpid(process_, &raw, WNOHANG) == process_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_;
}

void Application::send(int signal) const {
  if (!status_) ::kill(process_, signal);
}

}  // namespace aieutil::record
