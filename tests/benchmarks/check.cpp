// Scores `aieutil check` on the unpacked designs of $AIEUTIL_TEST_DESIGNS: its verdicts, what the whole process takes,
// and how many faults it finds that are put into the designs that finish.
//
//   bench_check [SEED]

#include "check/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "support/design_faults.hpp"
#include "support/files.hpp"
#include "support/process_cost.hpp"

namespace aieutil::testing {
namespace {

using check::Verdict;

constexpr std::size_t fault_kinds = enum_names(DesignFault{}).size();

std::vector<std::string> design_folders(const std::string& root) {
  std::vector<std::string> folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.is_regular_file()) folders.push_back(entry.path().parent_path());
  }
  std::ranges::sort(folders);
  folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
  std::erase(folders, root);
  return folders;
}

bool target(std::string_view label, const std::string& figure, bool is_met) {
  fmt::print("{:<52}{:>22}{}\n", label, figure, is_met ? "" : "  MISSED");
  return is_met;
}

std::string share(unsigned part, unsigned whole) {
  return fmt::format("{} of {} {:5.1f}%", part, whole, 100.0 * part / std::max(whole, 1U));
}

class Score {
 public:
  explicit Score(std::uint32_t seed) : random_(seed) {}

  void add(const std::string& folder) {
    const Design design = read_design(design_files({folder}));
    const check::CheckReport report = check::check_design(design);
    const bool has_stream = design.compiled && !design.compiled->sequences.empty();
    const bool warns =
        std::ranges::any_of(report.findings, [](const auto& one) { return one.severity != Severity::note; });
    if (folder.find("/working/") != std::string::npos) ++(report.verdict == Verdict::hangs ? alarms_ : quiet_);
    if (has_stream) ++(report.verdict == Verdict::unknown ? unknown_ : definite_);
    if (warns || (has_stream && report.verdict != Verdict::finishes))
      fmt::print("{}: {}: {}\n", folder, name_of(report.verdict), report.findings.at(0).message);
    std::vector<std::string> command{build_path("aieutil"), "check", folder};
    if (report.verdict == Verdict::hangs)
      command.insert(command.begin(), {"/bin/sh", "-c", R"("$0" "$@"; test $? = 3)"});
    const ProcessCost cost = median_cost(1, command);
    seconds_.push_back(cost.cpu_seconds);
    peak_mib_ = std::max(peak_mib_, cost.peak_mib);
    if (report.verdict == Verdict::finishes) add_faults(folder, design);
  }

  bool report() {
    std::ranges::sort(seconds_);
    const double median = seconds_.at(seconds_.size() / 2);
    bool is_met = target("Working designs that are not called a hang", share(quiet_, quiet_ + alarms_), alarms_ == 0);
    is_met &= target("Definite verdicts, with an instruction stream (95%)", share(definite_, definite_ + unknown_),
                     definite_ >= 19 * unknown_);
    is_met &= target("Median processor time (0.1 s)", fmt::format("{:.3f} s", median), median < 0.1);
    is_met &= target("Worst processor time (5 s)", fmt::format("{:.3f} s", seconds_.back()), seconds_.back() < 5);
    is_met &= target("Most memory (256 MiB)", fmt::format("{:.0f} MiB", peak_mib_), peak_mib_ < 256);
    Trials all;
    for (std::size_t kind = 0; kind < fault_kinds; ++kind) {
      target(fmt::format("  Called a hang: {}", name_of(static_cast<DesignFault>(kind))),
             share(trials_[kind].hangs, trials_[kind].count), true);
      all = {all.count + trials_[kind].count, all.hangs + trials_[kind].hangs, all.warned + trials_[kind].warned,
             all.unknown + trials_[kind].unknown};
    }
    target("Faults called a hang", share(all.hangs, all.count), true);
    is_met &= target("Faults found: a hang, or a new warning (97%)", share(all.hangs + all.warned, all.count),
                     100 * (all.hangs + all.warned) >= 97 * all.count);
    return target("Faults neither found nor shown to finish (0)", std::to_string(all.unknown), all.unknown == 0) &&
           is_met;
  }

 private:
  struct Trials {
    unsigned count = 0;
    unsigned hangs = 0;
    unsigned warned = 0;
    unsigned unknown = 0;
  };

  void add_faults(const std::string& folder, const Design& sound) {
    const auto warnings = [](const check::CheckReport& report) {
      return std::ranges::count(report.findings, Severity::warning, &check::Violation::severity);
    };
    const auto warnings_before = warnings(check::check_design(sound));
    Design design = sound;
    for (std::size_t kind = 0; kind < fault_kinds; ++kind) {
      std::optional<compiled::CompiledDesign> faulty =
          with_fault(*sound.compiled, static_cast<DesignFault>(kind), random_);
      if (!faulty) continue;
      design.compiled = std::make_shared<const compiled::CompiledDesign>(std::move(*faulty));
      const check::CheckReport report = check::check_design(design);
      Trials& trials = trials_[kind];
      ++trials.count;
      trials.hangs += report.verdict == Verdict::hangs ? 1U : 0U;
      trials.unknown += report.verdict == Verdict::unknown ? 1U : 0U;
      trials.warned += report.verdict == Verdict::finishes && warnings(report) > warnings_before ? 1U : 0U;
      if (report.verdict != Verdict::hangs || std::getenv("AIEUTIL_VERBOSE") != nullptr)
        fmt::print("{} with {}: {}\n", folder, name_of(static_cast<DesignFault>(kind)), report.summary);
    }
  }

  std::mt19937 random_;
  unsigned quiet_ = 0;
  unsigned alarms_ = 0;
  unsigned definite_ = 0;
  unsigned unknown_ = 0;
  std::vector<double> seconds_;
  double peak_mib_ = 0;
  std::array<Trials, fault_kinds> trials_{};
};

}  // namespace
}  // namespace aieutil::testing

int main(int count, char** words) {
  using namespace aieutil;
  const std::optional<std::string> root = testing::designs_path("");
  if (!root) return 0;
  testing::Score score(static_cast<std::uint32_t>(count > 1 ? parse_unsigned(words[1]).value_or(1) : 1));
  for (const std::string& folder : testing::design_folders(*root)) score.add(folder);
  return score.report() ? 0 : 1;
}
