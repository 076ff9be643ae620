#include "check/check.hpp"

#include <algorithm>

#include "analysis/check/rules.hpp"
#include "base/text.hpp"
#include "check/cause.hpp"
#include "formats/lowering/lowering.hpp"

namespace aieutil::check {
namespace {

class Checker {
 public:
  Checker(const Design& design, const compiled::CompiledDesign& compiled, bool is_from_mlir)
      : design_(design),
        compiled_(compiled),
        sequence_(compiled.sequences.empty() ? nullptr : &compiled.sequences.front()),
        names_(design, is_from_mlir),
        report_{.counts_lines = is_from_mlir} {}

  CheckReport check(const std::vector<std::string>& omissions) && {
    const RuleScope scope{.has_sequence = sequence_ != nullptr && omissions.empty(), .has_routes = omissions.empty()};
    survey(compiled_, sequence_, [&](Stretch& stretch) {
      apply_rules(compiled_.geometry, stretch, scope, names_, report_.findings);
      may_miss_tokens_ = may_miss_tokens_ || stretch.has_gaps;
    });
    note_what_is_checked();
    for (const std::string& omission : omissions) doubt("the MLIR cannot be played: " + omission);
    if (!omissions.empty()) {
      may_miss_tokens_ = true;
    } else if (compiled_.geometry.platform == Platform::versal) {
      doubt("on Versal the host and the programmable logic drive the graph, and the files hold neither");
    } else if (sequence_ == nullptr) {
      doubt(report_.counts_lines ? "the MLIR has no runtime sequence"
                                 : "no instruction stream, such as insts.bin, was given");
    } else if (first_configuration(compiled_, sequence_) == nullptr) {
      // Without the configuration every task would seem to lack its route.
      report_.findings.clear();
      doubt("no configuration, such as the xclbin, was given");
    } else {
      judge(sim::play(compiled_));
    }
    if (report_.verdict == Verdict::unknown) settle_unknown();
    std::ranges::stable_sort(report_.findings, std::greater{}, &Violation::severity);
    return std::move(report_);
  }

 private:
  void note(Rule rule, std::string message, std::optional<Tile> tile = {}) {
    report_.findings.push_back({.rule = rule, .severity = Severity::note, .message = std::move(message), .tile = tile});
  }

  void doubt(std::string reason, std::optional<Tile> tile = {}) {
    if (first_doubt_.empty()) first_doubt_ = reason;
    note(Rule::not_followed, std::move(reason), tile);
  }

  void note_what_is_checked() {
    if (compiled_.sequences.size() > 1 && compiled_.configurations.size() <= 1) {
      note(Rule::not_followed, fmt::format("of {} instruction streams only the first, {}, was checked",
                                           compiled_.sequences.size(), sequence_->name));
    } else if (compiled_.sequences.size() > 1) {
      note(Rule::not_followed,
           fmt::format("only the instruction stream {} was checked, with what it loads", sequence_->name));
    } else if (compiled_.configurations.size() > 1 && sequence_ == nullptr) {
      note(Rule::not_followed,
           fmt::format("of {} configurations only the first was checked", compiled_.configurations.size()));
    }
    if (!compiled_.geometry.traits().has_dma_tasks)
      note(Rule::not_followed, "the first generation's descriptors and locks are not checked, only its routes");
    if (report_.counts_lines) {
      note(Rule::not_followed,
           "from MLIR alone, the compiler's routes and the kernels' own code are not seen; "
           "the build folder has both");
    }
  }

  void judge(const sim::Play& play) {
    add_races(play);
    if (play.outcome == sim::Outcome::unknown) add_doubts(play);
    const bool first_run_ends =
        play.outcome == sim::Outcome::finished || (play.outcome == sim::Outcome::stuck && play.runs_finished > 0);
    if (first_run_ends) {
      report_.verdict = Verdict::finishes;
      report_.summary = "It finishes, and so does a second run.";
    }
    if (play.outcome == sim::Outcome::stuck) explain(play);
    for (Violation& finding : report_.findings) {
      if (first_run_ends && only_hangs(finding.rule)) finding.severity = Severity::note;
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
      const std::string who = finding.instruction ? names_.instruction(*finding.instruction) : "the configuration";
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
          if (std::ranges::count(report_.findings, Rule::shared_lock, &Violation::rule) > 0) continue;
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
      report_.findings.push_back(std::move(finding));
    }
  }

  void explain(const sim::Play& play) {
    const std::size_t place = play.stopped_at.value();
    const compiled::Instruction& instruction = sequence_->instructions[place];
    const TileChannel awaited{play.awaited_tile.value(), std::get<compiled::TokenWait>(instruction.operation).channel};
    std::optional<Violation> cause;
    survey(compiled_, sequence_, [&](const Stretch& stretch) {
      if (cause || stretch.end <= place) return;
      const Waits waits = waits_of(design_, compiled_, stretch, play, awaited, names_);
      cause = cause_of({.stretch = stretch,
                        .play = play,
                        .waits = waits,
                        .names = names_,
                        .awaited = awaited,
                        .at = {.place = place, .index = instruction.index}},
                       report_.findings);
      if (cause->rule != Rule::wait_without_token) report_.chain = steps_along(waits.graph, waits.path);
    });
    for (Violation& finding : report_.findings) finding.severity = std::min(finding.severity, Severity::warning);
    report_.stopped_at = instruction.index;
    if (play.runs_finished == 0) return hangs(*cause);
    report_.summary = fmt::format("It finishes once, but a second run hangs: {}.", cause->message);
    cause->rule = Rule::second_run;
    cause->severity = Severity::warning;
    cause->message.insert(0, "in a second run, ");
    report_.findings.insert(report_.findings.begin(), *cause);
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
      report_.summary = fmt::format("Whether it finishes is unknown: {}.", first_doubt_);
      return;
    }
    Violation cause = std::move(*certain);
    report_.findings.erase(certain);
    report_.stopped_at = cause.instruction;
    hangs(std::move(cause));
  }

  const Design& design_;
  const compiled::CompiledDesign& compiled_;
  const compiled::InstructionSequence* sequence_;
  Names names_;
  CheckReport report_;
  std::string first_doubt_;
  /// Something that is not followed could queue tasks.
  bool may_miss_tokens_ = false;
};

}  // namespace

CheckReport check_design(const Design& design) {
  if (design.compiled && (!design.compiled->configurations.empty() || !design.mlir))
    return Checker(design, *design.compiled, false).check({});
  if (design.mlir) {
    const lowering::Lowered lowered = lowering::lower_mlir(design.mlir, design.geometry);
    return Checker(design, lowered.design, true).check(lowered.omissions);
  }
  const std::string reason =
      "the files hold no configuration of the array; give the build folder, the xclbin or the PDI";
  return {.summary = fmt::format("Whether it finishes is unknown: {}.", reason),
          .findings = {{.severity = Severity::note, .message = reason}}};
}

}  // namespace aieutil::check
