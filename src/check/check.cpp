#include "check/check.hpp"

#include <algorithm>

#include "analysis/check/rules.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "check/cause.hpp"
#include "formats/lowering/lowering.hpp"

namespace aieutil::check {
namespace {

/// Applying so many words of a configuration costs about as much as one step of the simulator.
constexpr std::uint64_t words_per_work = 2;
constexpr std::string_view finishes_twice = "It finishes, and so does a second run.";

const compiled::ConfigurationLoad* load_in(const compiled::Instruction& instruction) {
  return std::get_if<compiled::ConfigurationLoad>(&instruction.operation);
}

/// Among several configurations, only a load at its start tells which a stream runs on.
bool has_own_configuration(const compiled::CompiledDesign& design, const compiled::InstructionSequence& sequence) {
  const auto first = std::ranges::find_if(sequence.instructions, [](const compiled::Instruction& each) {
    return !std::holds_alternative<compiled::OtherOperation>(each.operation);
  });
  return design.configurations.size() <= 1 || (first != sequence.instructions.end() && load_in(*first) != nullptr);
}

/// The user's names are those of the configuration that the first stream begins in, so they fit no other.
bool names_fit(const compiled::CompiledDesign& design, const compiled::InstructionSequence* sequence) {
  const compiled::Configuration* named =
      first_configuration(design, design.sequences.empty() ? nullptr : design.sequences.data());
  return sequence == nullptr || std::ranges::all_of(sequence->instructions, [&](const compiled::Instruction& each) {
           const compiled::ConfigurationLoad* load = load_in(each);
           return load == nullptr || !load->configuration || &design.configurations[*load->configuration] == named;
         });
}

Violation unfollowed(std::string message, std::optional<Tile> tile = {}) {
  return {.rule = Rule::not_followed, .severity = Severity::note, .message = std::move(message), .tile = tile};
}

CheckReport unknown_since(const std::string& reason) {
  return {.summary = fmt::format("Whether it finishes is unknown: {}.", reason), .findings = {unfollowed(reason)}};
}

/// Checks one instruction stream, or the configuration alone if there is none.
class Checker {
 public:
  /// What it spends is taken from `work_left`.
  Checker(const Design& design, const compiled::CompiledDesign& compiled, std::size_t index, std::uint64_t& work_left)
      : compiled_(compiled),
        index_(index),
        sequence_(compiled.sequences.empty() ? nullptr : &compiled.sequences[index]),
        unnamed_(bare_design(design.geometry, design.partition)),
        design_(names_fit(compiled, sequence_) ? design : unnamed_),
        report_{.counts_lines = &compiled != design.compiled.get()},
        names_(design_, report_.counts_lines),
        work_left_(work_left) {}

  CheckReport check(const std::vector<std::string>& omissions) && {
    if (sequence_ != nullptr && !has_own_configuration(compiled_, *sequence_)) {
      doubt(fmt::format("the files do not say on which of {} configurations the instructions run; give only its PDI",
                        compiled_.configurations.size()));
    } else if (first_configuration(compiled_, sequence_) == nullptr && omissions.empty()) {
      doubt("no configuration, such as the xclbin, was given");
    } else {
      check_whole(omissions);
    }
    if (report_.verdict == Verdict::unknown) settle_unknown();
    return std::move(report_);
  }

 private:
  void check_whole(const std::vector<std::string>& omissions) {
    const RuleScope scope{.has_sequence = sequence_ != nullptr && omissions.empty(), .has_routes = omissions.empty()};
    std::size_t place = 0;
    do {
      Stretch stretch = survey(compiled_, sequence_, place);
      apply_rules(compiled_.geometry, stretch, scope, names_, report_.findings);
      may_miss_tokens_ = may_miss_tokens_ || stretch.has_gaps || !omissions.empty();
      spend(stretch.configured_words / words_per_work);
      place = stretch.end;
    } while (sequence_ != nullptr && place < sequence_->instructions.size() && work_left_ > 0);
    note_what_is_checked();
    if (!omissions.empty()) {
      for (const std::string& omission : omissions) doubt("the MLIR cannot be played: " + omission);
    } else if (compiled_.geometry.platform == Platform::versal) {
      doubt("on Versal the host and the programmable logic drive the graph, and the files hold neither");
    } else if (sequence_ == nullptr) {
      doubt(report_.counts_lines ? "the MLIR has no runtime sequence"
                                 : "no instruction stream, such as insts.bin, was given");
    } else {
      judge(sim::play(compiled_, {.sequence = index_, .most_work = work_left_}));
    }
  }

  void spend(std::uint64_t work) { work_left_ -= std::min(work_left_, work); }

  void note(std::string message) { report_.findings.push_back(unfollowed(std::move(message))); }

  void doubt(std::string reason, std::optional<Tile> tile = {}) {
    if (first_doubt_.empty()) first_doubt_ = reason;
    report_.findings.push_back(unfollowed(std::move(reason), tile));
  }

  void note_what_is_checked() {
    if (compiled_.configurations.size() > 1 && sequence_ == nullptr)
      note(fmt::format("of {} configurations only the first was checked", compiled_.configurations.size()));
    if (!compiled_.geometry.traits().has_dma_tasks)
      note("the first generation's descriptors and locks are not checked, only its routes");
    if (!report_.counts_lines) return;
    note("from MLIR alone, the compiler's routes and the kernels' own code are not seen; the build folder has both");
    if (design_.compiled)
      note("without the xclbin, the MLIR's runtime sequence was played and not the instruction file");
  }

  void judge(const sim::Play& play) {
    spend(play.work);
    add_races(play);
    if (play.outcome == sim::Outcome::unknown) add_doubts(play);
    if (play.first_run_ends) {
      report_.verdict = Verdict::finishes;
      report_.summary = play.outcome == sim::Outcome::unknown
                            ? fmt::format("It finishes once; whether a second run does is unknown: {}.", first_doubt_)
                        : first_loss_.empty() ? std::string(finishes_twice)
                                              : fmt::format("It finishes twice, but {}.", first_loss_);
    }
    if (play.outcome == sim::Outcome::stuck) explain(play);
    for (Violation& finding : report_.findings) {
      if (play.first_run_ends && only_hangs(finding.rule)) finding.severity = Severity::note;
    }
  }

  void add_doubts(const sim::Play& play) {
    using Kind = sim::Doubt::Kind;
    for (auto one = play.doubts.begin(); one != play.doubts.end(); ++one) {
      may_miss_tokens_ = may_miss_tokens_ || one->kind == Kind::bus_write || one->kind == Kind::control_packets ||
                         one->kind == Kind::headers_in_data || one->kind == Kind::missing_facts ||
                         one->kind == Kind::channel_mode;
      const auto is_alike = [&](const sim::Doubt& other) { return other.reason == one->reason; };
      if (std::any_of(play.doubts.begin(), one, is_alike)) continue;
      const auto others = static_cast<std::uint64_t>(std::count_if(one + 1, play.doubts.end(), is_alike));
      const std::string place = !one->tile ? ""
                                           : fmt::format("in {}{}, ", to_string(*one->tile),
                                                         others == 0 ? "" : " and " + count_of(others, "more tile"));
      doubt(place + one->reason, one->tile);
    }
  }

  void add_races(const sim::Play& play) {
    using Kind = sim::Race::Kind;
    const auto shared_locks = std::ranges::count(play.races, Kind::shared_lock, &sim::Race::kind);
    for (const sim::Race& race : play.races) {
      Violation finding{.tile = race.tile, .channel = race.channel};
      if (race.instruction) finding.instruction = sequence_->instructions[*race.instruction].index;
      std::string who = finding.instruction ? names_.instruction(*finding.instruction) : "the configuration";
      if (contains(play.later_races, race)) who += " of the second run";
      const std::string channel = race.channel ? names_.of({race.tile, *race.channel}) : to_string(race.tile);
      if (race.is_certain && play.outcome == sim::Outcome::stuck) finding.severity = Severity::error;
      switch (race.kind) {
        case Kind::queue_overflow:
          finding.rule = Rule::queue_overflow;
          finding.message = fmt::format(
              "{} queues a task on {} while four {}", who, channel,
              race.is_certain ? "still wait there, so it is dropped" : "may still wait there; if so, it is dropped");
          break;
        case Kind::descriptor_rewritten:
          finding.rule = Rule::bd_overwritten;
          finding.message = fmt::format("{} rewrites descriptor {} while a task of {} {} it", who, race.number, channel,
                                        race.is_certain ? "still needs" : "may still need");
          break;
        case Kind::shared_lock:
          if (contains(report_.findings, Rule::shared_lock, &Violation::rule)) continue;
          finding.rule = Rule::shared_lock;
          finding.severity = Severity::note;
          finding.message = fmt::format(
              "several channels take {}{}; the verdict holds if they take turns", names_.lock(race.tile, race.number),
              shared_locks == 1 ? "" : " and " + count_of(static_cast<std::uint64_t>(shared_locks - 1), "more lock"));
          break;
        case Kind::shared_arbiter:
          finding.rule = Rule::shared_arbiter;
          finding.message = fmt::format(
              "packets for different receivers share arbiter {} of {}, so one that stalls "
              "holds up the others",
              race.number, to_string(race.tile));
          break;
      }
      if (race.is_certain && first_loss_.empty()) first_loss_ = finding.message;
      report_.findings.push_back(std::move(finding));
    }
  }

  void explain(const sim::Play& play) {
    const std::size_t place = play.stopped_at.value();
    const compiled::Instruction& instruction = sequence_->instructions[place];
    const TileChannel awaited{play.awaited_tile.value(), std::get<compiled::TokenWait>(instruction.operation).channel};
    std::size_t first = place;
    while (first > 0 && load_in(sequence_->instructions[first]) == nullptr) --first;
    const Stretch stretch = survey(compiled_, sequence_, first);
    Waits waits = waits_of(design_, compiled_, stretch, play, awaited, names_);
    Violation cause = cause_of({.stretch = stretch,
                                .play = play,
                                .waits = waits,
                                .names = names_,
                                .awaited = awaited,
                                .at = {.place = place, .index = instruction.index}},
                               report_.findings);
    if (cause.rule == Rule::bd_empty) end_at(waits, {*cause.tile, *cause.channel}, "a descriptor that is not empty");
    if (cause.rule != Rule::wait_without_token) report_.chain = steps_along(waits.graph, waits.path);
    for (Violation& finding : report_.findings) finding.severity = std::min(finding.severity, Severity::warning);
    report_.stopped_at = instruction.index;
    if (play.runs_finished == 0) return hangs(std::move(cause));
    cause.rule = Rule::second_run;
    cause.severity = Severity::warning;
    cause.message.insert(0, "a second run hangs: ");
    report_.summary = fmt::format("It finishes once, but {}.", cause.message);
    report_.findings.insert(report_.findings.begin(), std::move(cause));
  }

  /// Ends the path at a channel on it.
  static void end_at(Waits& waits, TileChannel on, std::string reason) {
    std::vector<diagnosis::ActorIndex>& actors = waits.path.actors;
    const auto last = std::ranges::find_if(actors, [&](diagnosis::ActorIndex index) {
      return waits.graph[index].tile == on.tile && waits.graph[index].channel == on.channel;
    });
    waits.graph[*last].waits.clear();
    waits.graph[*last].reason = std::move(reason);
    waits.path.is_cycle = false;
    actors.erase(last + 1, actors.end());
  }

  void hangs(Violation cause) {
    report_.verdict = Verdict::hangs;
    report_.summary = fmt::format("It hangs: {}.", cause.message);
    cause.severity = Severity::error;
    report_.findings.push_back(std::move(cause));
  }

  /// A token that no task issues is missing whatever the cores do.
  void settle_unknown() {
    const auto certain = std::ranges::find(report_.findings, Rule::wait_without_token, &Violation::rule);
    if (certain == report_.findings.end() || may_miss_tokens_) {
      report_.summary = unknown_since(first_doubt_).summary;
      return;
    }
    Violation cause = std::move(*certain);
    report_.findings.erase(certain);
    report_.stopped_at = cause.instruction;
    hangs(std::move(cause));
  }

  const compiled::CompiledDesign& compiled_;
  std::size_t index_;
  const compiled::InstructionSequence* sequence_;
  Design unnamed_;
  const Design& design_;
  CheckReport report_;
  Names names_;
  std::uint64_t& work_left_;
  std::string first_doubt_;
  /// The first task that is dropped, or that runs with another's descriptor, whatever the timing.
  std::string first_loss_;
  /// Something that is not followed could queue tasks.
  bool may_miss_tokens_ = false;
};

/// Orders reports from "it finishes twice" to "it hangs".
int gravity_of(const CheckReport& report) {
  if (report.verdict != Verdict::finishes) return report.verdict == Verdict::hangs ? 4 : 3;
  return report.stopped_at ? 2 : report.summary == finishes_twice ? 0 : 1;
}

/// The gravest verdict of any stream, and the findings of all.
CheckReport check_streams(const Design& design, std::uint64_t& work_left) {
  const compiled::CompiledDesign& compiled = *design.compiled;
  std::vector<std::pair<std::string, CheckReport>> reports;
  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < compiled.sequences.size(); ++index) {
    const compiled::InstructionSequence& sequence = compiled.sequences[index];
    if (index == 0 || (has_own_configuration(compiled, sequence) && work_left > 0)) {
      reports.emplace_back(sequence.name, Checker(design, compiled, index, work_left).check({}));
    } else if (has_own_configuration(compiled, sequence)) {
      reports.emplace_back(sequence.name, unknown_since("the streams before it took all the time there is"));
    } else {
      left_out.push_back(sequence.name);
    }
  }
  const auto gravest = std::ranges::max_element(reports, {}, [](const auto& each) { return gravity_of(each.second); });
  CheckReport whole = gravest->second;
  if (reports.size() > 1) {
    if (gravity_of(whole) > 0) {
      whole.summary =
          fmt::format("In {}, {}{}", gravest->first, to_lower(whole.summary.substr(0, 1)), whole.summary.substr(1));
    } else {
      whole.summary =
          fmt::format("Each of {} instruction streams finishes, and so does its second run.", reports.size());
    }
    whole.findings.clear();
    for (auto& [name, report] : reports) {
      for (Violation& finding : report.findings) {
        if (&report != &gravest->second || whole.summary.find(finding.message) == std::string::npos)
          finding.message.insert(0, fmt::format("in {}, ", name));
        whole.findings.push_back(std::move(finding));
      }
    }
  }
  if (!left_out.empty()) {
    whole.findings.push_back(
        unfollowed(fmt::format("an instruction stream that loads no configuration is checked only where another "
                               "contains it, not by itself: {}",
                               join(left_out, ", "))));
  }
  return whole;
}

CheckReport check_unsorted(const Design& design) {
  std::uint64_t work_left = sim::PlayOptions{}.most_work;
  if (design.compiled && (!design.compiled->configurations.empty() || !design.mlir)) {
    if (design.compiled->sequences.size() > 1) return check_streams(design, work_left);
    return Checker(design, *design.compiled, 0, work_left).check({});
  }
  if (!design.mlir)
    return unknown_since("the files hold no configuration of the array; give the build folder, the xclbin or the PDI");
  const lowering::Lowered lowered = lowering::lower_mlir(design.mlir, design.geometry);
  return Checker(design, lowered.design, 0, work_left).check(lowered.omissions);
}

}  // namespace

CheckReport check_design(const Design& design) {
  CheckReport report = check_unsorted(design);
  std::ranges::stable_sort(report.findings, std::greater{}, &Violation::severity);
  return report;
}

}  // namespace aieutil::check
