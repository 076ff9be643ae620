#include "support/process_cost.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::testing {
namespace {

ProcessCost cost_of_one_run(std::vector<std::string> command, const std::string& output) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(::open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    ::dup2(STDOUT_FILENO, STDERR_FILENO);
    ::execvp(words.front(), words.data());
    ::_exit(127);
  }
  int status = 0;
  rusage usage{};
  if (::wait4(child, &status, 0, &usage) != child || status != 0) throw Error("`{}` failed", join(command, " "));
  const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6; };
  return {.cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
          .wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          .peak_mib = static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace

ProcessCost median_cost(std::size_t runs, const std::vector<std::string>& command, const std::string& output) {
  std::vector<ProcessCost> costs(runs);
  for (ProcessCost& cost : costs) cost = cost_of_one_run(command, output);
  std::ranges::sort(costs, {}, &ProcessCost::cpu_seconds);
  return costs[runs / 2];
}

}  // namespace aieutil::testing
