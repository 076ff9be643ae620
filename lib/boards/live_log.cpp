#include "boards/live_log.hpp"

#include <array>

#include "boards/kernel_files.hpp"
#include "boards/kernel_log.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr const char* kmsg_path = "/dev/kmsg";
constexpr const char* kmsg_source = "kernel log";

Obstacle unreadable_log(const Kernel& kernel, int error) {
  const bool refused = error == EPERM || error == EACCES;
  return {.blocks = {Ability::kernel_log},
          .problem = cannot(kernel, "read", kmsg_path, error),
          .remedy = refused ? "run as root, or set the sysctl kernel.dmesg_restrict to 0"
                            : "give the output of dmesg to 'aieutil examine -r error -i FILE'"};
}

struct LogEnd {
  int error = 0;
  bool overwritten = false;
};

/// The device gives a record for each read. A saved copy gives whatever fits.
LogEnd feed_parser(const KernelFile& file, KernelLogParser& parser) {
  LogEnd end;
  std::array<char, 1 << 14> chunk;
  std::string pending;
  while (true) {
    const SystemResult count = file.kernel().read(file.get(), chunk);
    end.overwritten |= count.error == EPIPE;
    if (count.error == EPIPE) continue;
    if (!count && count.error != EAGAIN) end.error = count.error;
    if (count.value <= 0) break;
    std::size_t start = 0;
    const std::size_t searched = pending.size();
    pending.append(chunk.data(), static_cast<std::size_t>(count.value));
    for (std::size_t stop = pending.find('\n', searched); stop != pending.npos; stop = pending.find('\n', start)) {
      parser.add_line(std::string_view(pending).substr(start, stop - start));
      start = stop + 1;
    }
    pending.erase(0, start);
    if (pending.size() > node_limit) parser.add_line(std::exchange(pending, {}));
  }
  parser.add_line(pending);
  return end;
}

}  // namespace

ErrorLog empty_log(Kernel& kernel) { return {.read_at = kernel.uptime(), .boot_time = kernel.boot_time()}; }

ErrorLog read_live_log(Kernel& kernel, Platform platform) {
  const KernelFile file(kernel, kmsg_path, OpenAs::file);
  KernelLogParser parser(kmsg_source);
  const LogEnd end = file ? feed_parser(file, parser) : LogEnd{.error = file.error()};
  const std::optional<Nanoseconds> resumed_at = parser.resumed_at();
  ErrorLog log = std::move(parser).finish();
  if (const std::optional<Nanoseconds> now = kernel.uptime()) log.read_at = now;
  log.boot_time = kernel.boot_time();

  for (ErrorRecord record : std::exchange(log.records, {})) {
    // Only a query tells which queries amdxdna knows, and it logs ours that it does not.
    const bool is_refused_query = record.message && mentions(*record.message, "not supported request parameter");
    if (record.platform != platform || is_refused_query) continue;
    const bool datable = log.boot_time && record.uptime && record.uptime >= resumed_at && !record.later_boots;
    if (datable && !record.wall_time) record.wall_time = *log.boot_time + *record.uptime;
    log.records.push_back(record);
  }
  ErrorSource& source = log.sources.front();
  if (end.error != 0) source.problem = Blocked(unreadable_log(kernel, end.error)).what();
  if (end.overwritten && !source.loss) source.loss = "lines were overwritten while the log was being read";
  return log;
}

bool has_live_log(Kernel& kernel) { return node_exists(kernel, kmsg_path); }

std::optional<Obstacle> kernel_log_obstacle(Kernel& kernel) {
  const KernelFile file(kernel, kmsg_path, OpenAs::file);
  return file ? std::nullopt : std::optional(unreadable_log(kernel, file.error()));
}

}  // namespace aieutil::boards
