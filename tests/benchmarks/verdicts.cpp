// Scores the bottleneck verdict on seeded workloads, each with one planted cause, on the simulator:
//
//   bench_verdicts [COUNT [SEED [INDEX]]]
//
// With an index it prints that one workload instead, for `aieutil sim load`.

#include <fmt/core.h>

#include <array>
#include <map>
#include <span>

#include "base/text.hpp"
#include "support/diagnosis_rig.hpp"
#include "support/planted_workloads.hpp"

namespace aieutil::testing {
namespace {

constexpr unsigned required_percent = 95;

using Tally = std::array<std::uint32_t, enum_names(Grade{}).size()>;

std::uint32_t count_in(const Tally& tally, Grade wanted) { return tally.at(static_cast<std::size_t>(wanted)); }

void print_row(std::string_view label, const auto& cells) {
  fmt::print("{:<10}", label);
  for (const auto& cell : cells) fmt::print("{:>16}", cell);
  fmt::print("\n");
}

bool score(std::uint32_t count, std::uint32_t seed) {
  std::map<diagnosis::Verdict, Tally> by_cause;
  Tally total{};
  for (std::uint32_t index = 0; index < count; ++index) {
    const PlantedWorkload workload = planted_workload(seed, index);
    const diagnosis::BottleneckReport report = DiagnosisRig(workload.builder).watch_for_verdict().run().verdict();
    const Grade result = grade(workload, report);
    for (Tally* tally : {&total, &by_cause[workload.verdict]}) ++tally->at(static_cast<std::size_t>(result));
    if (result == Grade::right) continue;
    fmt::print("{}: {}; planted {} {}. {}\n", index, name_of(result), name_of(workload.verdict),
               join(workload.culprits, " "), report.summary);
  }
  print_row("planted", enum_names(Grade{}));
  for (const auto& [cause, tally] : by_cause) print_row(name_of(cause), tally);
  print_row("all", total);
  const std::uint32_t right = count_in(total, Grade::right);
  fmt::print("{} of {} right ({:.1f}%), seed {}, measured on the simulator\n", right, count, 100.0 * right / count,
             seed);
  return 100.0 * right >= 1.0 * required_percent * count && right + count_in(total, Grade::undecided) == count;
}

std::uint32_t number_from(std::span<char*> arguments, std::size_t at, std::uint32_t usual) {
  const std::optional<std::uint64_t> number = at < arguments.size() ? parse_unsigned(arguments[at]) : usual;
  if (!number || *number > UINT32_MAX || (at == 1 && *number == 0))
    throw Error("usage: bench_verdicts [COUNT [SEED [INDEX]]]");
  return static_cast<std::uint32_t>(*number);
}

int run(std::span<char*> arguments) {
  const std::uint32_t seed = number_from(arguments, 2, 1);
  if (arguments.size() <= 3) return score(number_from(arguments, 1, 200), seed) ? 0 : 1;
  fmt::print("{}\n", planted_workload(seed, number_from(arguments, 3, 0)).builder.text());
  return 0;
}

}  // namespace
}  // namespace aieutil::testing

int main(int count, char** arguments) {
  try {
    return aieutil::testing::run({arguments, static_cast<std::size_t>(count)});
  } catch (const aieutil::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
