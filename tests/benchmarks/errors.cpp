// Times the whole `aieutil` process on a zocl tree and on a kernel log of a million lines, beside cat and grep on the
// same files. Fails if the tree takes 5 ms or 8 MiB, or the log a second.
#include <fmt/core.h>

#include <array>
#include <fstream>
#include <vector>

#include "base/error.hpp"
#include "support/files.hpp"
#include "support/process_cost.hpp"

namespace aieutil::testing {
namespace {

constexpr unsigned log_lines = 1'000'000;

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

void show(std::string_view title, ProcessCost ours, std::string_view other, ProcessCost theirs) {
  fmt::print("{:<22} {:7.1f} ms {:5.1f} MiB; {} {:.1f} ms; ratio {:.1f}\n", title, 1e3 * ours.cpu_seconds,
             ours.peak_mib, other, 1e3 * theirs.cpu_seconds, ours.cpu_seconds / theirs.cpu_seconds);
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
  const ProcessCost tree =
      median_cost(101, {program, "examine", "-r", "error", "-d", "0", "--sysroot", root.path()}, output);
  if (rows() != 1) throw Error("the zocl tree's error was not reported");
  show("a zocl tree", tree, "cat", median_cost(101, {"cat", node}, output));

  const std::string path = root.path_of("dmesg.txt");
  write_log(path);
  const ProcessCost log = median_cost(5, {program, "examine", "-r", "error", "-i", path}, output);
  if (rows() != log_lines / 1000) throw Error("the log's errors were not all reported");
  show("a million log lines", log, "grep -i", median_cost(5, {"grep", "-i", "asserted tile error", path}, output));
  return tree.cpu_seconds < 0.005 && tree.peak_mib < 8 && log.cpu_seconds < 1;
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
