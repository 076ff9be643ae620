// Times the whole `aieutil` process on a zocl tree and on a kernel log of a million lines, beside cat and grep on the
// same files. Fails if the tree takes 5 ms or 8 MiB, or the log a second.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "base/error.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

constexpr unsigned log_lines = 1'000'000;

struct Cost {
  /// User and system time.
  double milliseconds = 0;
  double mebibytes = 0;
};

Cost run_once(std::vector<std::string> command, const std::string& output) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(::open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    ::execvp(words.front(), words.data());
    ::_exit(127);
  }
  int status = 0;
  rusage usage{};
  if (::wait4(child, &status, 0, &usage) != child || status != 0) throw Error("{} failed", command.front());
  const auto in_milliseconds = [](timeval time) {
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_usec);
  };
  return {.milliseconds = in_milliseconds(usage.ru_utime) + in_milliseconds(usage.ru_stime),
          .mebibytes = static_cast<double>(usage.ru_maxrss) / 1024};
}

Cost median_of(std::size_t runs, const std::vector<std::string>& command, const std::string& output) {
  std::vector<Cost> costs(runs);
  for (Cost& cost : costs) cost = run_once(command, output);
  std::ranges::sort(costs, {}, &Cost::milliseconds);
  return costs[runs / 2];
}

/// Every thousandth line is an error in a tile.
void write_log(const std::string& path) {
  constexpr auto chatter = std::to_array<std::string_view>(
      {"[drm] zocl_xclbin_read_axlf 132ce03f-bd7d-3a1a-4e13-41b7650cdd76 ret: 0",
       "macb ff0c0000.ethernet eth0: Link is Up - 1Gbps/Full - flow control tx",
       "audit: type=1334 audit(1667916688.683:52): prog-id=17 op=LOAD",
       "EXT4-fs (mmcblk0p2): mounted filesystem with ordered data mode. Quota mode: none."});
  std::ofstream log(path);
  for (unsigned line = 0; line < log_lines; ++line) {
    log << fmt::format("[{:5}.{:06}] ", line / 1000, line % 1000 * 1000);
    if (line % 1000 != 0) log << chatter.at(line % chatter.size()) << '\n';
    if (line % 1000 == 0) log << "aie aie0: Asserted tile error event 60 at col " << line / 1000 % 50 << " row 1\n";
  }
}

void show(std::string_view title, Cost ours, std::string_view other, Cost theirs) {
  fmt::print("{:<22} {:7.1f} ms {:5.1f} MiB; {} {:.1f} ms; ratio {:.1f}\n", title, ours.milliseconds, ours.mebibytes,
             other, theirs.milliseconds, ours.milliseconds / theirs.milliseconds);
}

bool measure(const std::string& program) {
  const ScratchFolder root;
  const std::string output = root.path_of("output");
  const auto rows = [&] {
    const std::string text = read_file(output);
    std::size_t count = 0;
    for (std::size_t at = text.find("AIE_ACCESS"); at != std::string::npos; at = text.find("AIE_ACCESS", at + 1))
      ++count;
    return count;
  };

  const std::string node = root.write("sys/class/drm/renderD128/device/errors", "2211958751238 1667916688683323200\n");
  const Cost tree = median_of(101, {program, "examine", "-r", "error", "-d", "0", "--sysroot", root.path()}, output);
  if (rows() != 1) throw Error("the zocl tree's error was not reported");
  show("a zocl tree", tree, "cat", median_of(101, {"cat", node}, output));

  const std::string path = root.path_of("dmesg.txt");
  write_log(path);
  const Cost log = median_of(5, {program, "examine", "-r", "error", "-i", path}, output);
  if (rows() != log_lines / 1000) throw Error("the log's errors were not all reported");
  show("a million log lines", log, "grep -i", median_of(5, {"grep", "-i", "asserted tile error", path}, output));
  return tree.milliseconds < 5 && tree.mebibytes < 8 && log.milliseconds < 1000;
}

}  // namespace
}  // namespace aieutil::testing

int main() {
  try {
    return aieutil::testing::measure(aieutil::testing::build_path("aieutil")) ? 0 : 1;
  } catch (const aieutil::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
