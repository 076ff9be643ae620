// Scores the bottleneck verdict on the simulator, by running each seeded workload again with each stage twice as fast:
//
//   bench_verdicts [COUNT [SEED [INDEX]]]
//
// With an index it prints that one workload instead, for `aieutil sim load`.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text.hpp"
#include "support/diagnosis_rig.hpp"
#include "support/drawn_workloads.hpp"

namespace aieutil::testing {
namespace {

using diagnosis::BottleneckReport;
using diagnosis::Verdict;

/// One workload in so many is also made to hang.
constexpr std::uint32_t hang_interval = 5;

struct Target {
  std::string_view label;
  double required_percent = 0;
  std::uint32_t met = 0;
  std::uint32_t cases = 0;

  void count(bool is_met, std::uint32_t index, const std::string& detail) {
    ++cases;
    met += is_met ? 1 : 0;
    if (!is_met) fmt::print("{}: not \"{}\". {}\n", index, label, detail);
  }

  [[nodiscard]] bool report() const {
    const double percent = cases == 0 ? 100 : 100.0 * met / cases;
    fmt::print("{:<62}{:>5} of {:>5} {:6.1f}%  (target {}%)\n", label, met, cases, percent, required_percent);
    return percent >= required_percent;
  }
};

BottleneckReport verdict_on(const DrawnWorkload& workload) {
  return DiagnosisRig(workload.builder()).watch_for_verdict().run().verdict();
}

bool score_all(std::uint32_t count, std::uint32_t seed) {
  Target helps{.label = "all that is named gains 3% or more", .required_percent = 100};
  Target finds{.label = "where a stage gains 15%, the verdict gains half of the best", .required_percent = 97};
  Target predicts{.label = "the first remedy's gain is within 5 points", .required_percent = 90};
  Target runs{.label = "a graph that finishes is not called deadlocked", .required_percent = 100};
  Target hangs{.label = "a deadlock is found, and no innocent is named", .required_percent = 100};
  std::map<Verdict, std::uint32_t> verdicts;
  for (std::uint32_t index = 0; index < count; ++index) {
    DrawnWorkload workload = drawn_workload(seed, index);
    const BottleneckReport report = verdict_on(workload);
    const Score result = score(workload, report);
    ++verdicts[report.verdict];
    const std::string detail =
        fmt::format("Of {} iterations, {} gains {:.0f}%. {} {}", workload.iterations, result.best_name,
                    result.best_gain, report.summary, report.remedies.empty() ? "" : report.remedies.front().text);
    if (result.least_gain) helps.count(!result.names_in_vain(), index, detail);
    if (result.is_clear()) finds.count(result.names_well(), index, detail);
    // A verdict that names a stage and promises nothing counts against it.
    if (result.least_gain) predicts.count(result.keeps_promise(), index, detail);
    runs.count(report.verdict != Verdict::deadlock, index, detail);
    if (index % hang_interval != 0) continue;
    const std::vector<std::string> culprits = make_it_hang(workload);
    const BottleneckReport hung = verdict_on(workload);
    hangs.count(
        hung.verdict == Verdict::deadlock && (!hung.cause || std::ranges::count(culprits, hung.cause->name) > 0), index,
        hung.summary);
  }
  fmt::print("{} workloads, seed {}, measured on the simulator:", count, seed);
  for (const auto& [verdict, times] : verdicts) fmt::print(" {} {}", times, name_of(verdict));
  fmt::print("\n");
  bool all_met = true;
  for (const Target* target : {&helps, &finds, &predicts, &runs, &hangs}) all_met = target->report() && all_met;
  return all_met;
}

std::uint32_t number_from(std::span<char*> arguments, std::size_t at, std::uint32_t usual) {
  const std::optional<std::uint64_t> number = at < arguments.size() ? parse_unsigned(arguments[at]) : usual;
  if (!number || *number > UINT32_MAX || (at == 1 && *number == 0))
    throw Error("usage: bench_verdicts [COUNT [SEED [INDEX]]]");
  return static_cast<std::uint32_t>(*number);
}

int run(std::span<char*> arguments) {
  const std::uint32_t seed = number_from(arguments, 2, 1);
  if (arguments.size() <= 3) return score_all(number_from(arguments, 1, 1000), seed) ? 0 : 1;
  fmt::print("{}\n", drawn_workload(seed, number_from(arguments, 3, 0)).builder().text());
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
