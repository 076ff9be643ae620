#include "boards/busy_time.hpp"

#include <array>
#include <set>

#include "base/text.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {

std::optional<ClientTime> parse_fdinfo(std::string_view text) {
  // Ten years, so that a sum cannot overflow.
  constexpr std::uint64_t longest = 315'000'000'000'000'000;
  std::optional<std::uint64_t> client;
  std::optional<Nanoseconds> busy;
  for (const std::string_view line : split(text, '\n')) {
    std::array<std::uint64_t, 1> number{};
    if (scan(line, "drm-client-id: %", number)) client = number[0];
    // AMD's two drivers name their engine differently.
    const std::string_view value = line.substr(line.find(':') + 1);
    if (line.starts_with("drm-engine-") && scan(value, " % ns", number) && number[0] <= longest)
      busy = Nanoseconds{static_cast<std::int64_t>(number[0])};
  }
  return busy ? std::optional(ClientTime{.client = client, .busy = *busy}) : std::nullopt;
}

std::optional<Nanoseconds> busy_time_of(Kernel& kernel, std::int64_t pid, const std::string& node) {
  std::vector<std::string> descriptors;
  if (!kernel.list(fmt::format("/proc/{}/fd", pid), descriptors)) return std::nullopt;
  std::optional<Nanoseconds> total;
  std::set<std::optional<std::uint64_t>> clients;
  for (const std::string& descriptor : descriptors) {
    std::string target;
    if (!kernel.read_link(fmt::format("/proc/{}/fd/{}", pid, descriptor), target) || target != node) continue;
    const auto time = parse_fdinfo(read_node(kernel, fmt::format("/proc/{}/fdinfo/{}", pid, descriptor)).text);
    if (time && clients.insert(time->client).second) total = total.value_or(Nanoseconds{}) + time->busy;
  }
  return total;
}

}  // namespace aieutil::boards
