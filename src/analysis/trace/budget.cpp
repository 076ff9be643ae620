#include "analysis/trace/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::trace {
namespace {

std::uint64_t to_three_digits(std::uint64_t number) {
  std::uint64_t unit = 1;
  while (number / unit >= 1000) unit *= 10;
  return (number + unit / 2) / unit * unit;
}

}  // namespace

std::string Wait::title() const {
  if (kind != WaitKind::lock) return kind == WaitKind::stream ? "a stream" : "its cascade";
  const std::string names = name.empty() ? join(candidates, " or ") : name;
  if (!direction) return names.empty() ? "a lock of unknown purpose" : "the lock of " + names;
  const std::string_view side = name_of(*direction);
  if (!channel) return names.empty() ? fmt::format("an {}", side) : fmt::format("{} {}", side, names);
  const std::string port = fmt::format("{} {}", direction == Direction::input ? "S2MM" : "MM2S", *channel);
  return names.empty() ? fmt::format("{} {}", side, port) : fmt::format("{} {} ({})", side, names, port);
}

Cycles Budget::wait_cycles() const {
  Cycles sum;
  for (const Wait& wait : waits) sum += wait.cycles;
  return sum;
}

double Budget::percent(Cycles part) const {
  return cycles.value == 0 ? 0 : 100 * static_cast<double>(part.value) / static_cast<double>(cycles.value);
}

std::string to_string(const GapPattern& gaps) {
  const std::uint64_t calls = (gaps.among + gaps.count / 2) / gaps.count;
  const std::string often = gaps.count == gaps.among ? "one after every call"
                            : calls < 2              ? "one after most calls"
                                                     : fmt::format("one in {} calls", format_count(calls));
  return fmt::format("{} of about {}, {}", count_of(gaps.count, "gap"),
                     count_of(to_three_digits(gaps.mean.value), "cycle"), often);
}

}  // namespace aieutil::trace
