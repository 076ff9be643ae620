#include "check/timeouts.hpp"

#include <algorithm>

#include "analysis/check/names.hpp"
#include "analysis/design/report.hpp"
#include "array/dma_setup.hpp"
#include "base/text.hpp"
#include "check/check.hpp"

namespace aieutil::check {
namespace {

constexpr std::size_t most_stops = 16;

class StreamReader {
 public:
  explicit StreamReader(const Design& design)
      : design_(design),
        instructions_(design.compiled->sequences.front().instructions),
        texts_(overview::describe(design).run.value().instructions) {}

  [[nodiscard]] StoppedAt stop_at(std::uint32_t index) const {
    StoppedAt stop{.index = index, .text = text_of(index)};
    if (!stop.text) {
      stop.sentence =
          fmt::format("the log gives operation {}, but {} has only {}, so it may not be the stream that ran", index,
                      design_.compiled->sequences.front().name, count_of(texts_.size(), "instruction"));
      return stop;
    }
    stop.sentence = fmt::format("it stopped at instruction {}: {}", index, *stop.text);
    const auto waiting = std::ranges::find_if(instructions_, [&](const compiled::Instruction& each) {
      return each.index >= index && (std::holds_alternative<compiled::TokenWait>(each.operation) ||
                                     std::holds_alternative<compiled::RegisterPoll>(each.operation));
    });
    if (waiting == instructions_.end()) {
      stop.sentence += "; neither it nor any after it waits";
      return stop;
    }
    stop.waiting_index = waiting->index;
    stop.waits_for = awaited_by(*waiting);
    stop.sentence += waiting->index == index
                         ? "; that waits for "
                         : fmt::format("; the next to wait is instruction {}, for ", waiting->index);
    stop.sentence += *stop.waits_for;
    return stop;
  }

 private:
  [[nodiscard]] std::optional<std::string> text_of(std::uint32_t index) const {
    const auto found = std::ranges::find(texts_, index, &overview::InstructionText::index);
    return found == texts_.end() ? std::nullopt : std::optional(found->text);
  }

  /// The waits on a channel take its tokens in turn.
  [[nodiscard]] std::string awaited_by(const compiled::Instruction& waiting) const {
    const auto* wait = std::get_if<compiled::TokenWait>(&waiting.operation);
    if (wait == nullptr) return "a register of " + to_string(std::get<compiled::RegisterPoll>(waiting.operation).tile);
    if (wait->columns != 1 || wait->rows != 1)
      return fmt::format("a token from {} of each of those tiles", to_string(wait->channel));
    std::vector<std::uint32_t> issuers;
    std::size_t taken = 0;
    for (const compiled::Instruction& earlier : std::span(instructions_.data(), &waiting)) {
      if (const auto* other = std::get_if<compiled::TokenWait>(&earlier.operation)) {
        const auto within = [](unsigned place, unsigned first, unsigned count) { return place - first < count; };
        if (other->channel == wait->channel &&
            within(wait->tile.column.value, other->tile.column.value, other->columns) &&
            within(wait->tile.row.value, other->tile.row.value, other->rows))
          ++taken;
      } else if (const auto* write = std::get_if<compiled::RegisterWrite>(&earlier.operation)) {
        for (const compiled::QueuedTask& task : compiled::tasks_queued_by(design_.compiled->geometry, *write)) {
          if (task.sends_token && task.tile == wait->tile && task.channel == wait->channel)
            issuers.push_back(earlier.index);
        }
      }
    }
    const std::string channel = Names(design_, false).of({wait->tile, wait->channel});
    if (taken >= issuers.size())
      return fmt::format("a token from {}, which no instruction before it asks for", channel);
    return fmt::format("the transfer on {} of instruction {} ({})", channel, issuers[taken],
                       text_of(issuers[taken]).value_or(""));
  }

  const Design& design_;
  const std::vector<compiled::Instruction>& instructions_;
  std::vector<overview::InstructionText> texts_;
};

void compare_with_check(TimeoutReport& report) {
  const CheckReport& check = report.check;
  if (check.verdict == Verdict::finishes && !check.stopped_at) {
    report.notes.emplace_back(
        "check finds no hang, so look for a kernel that loops or needs longer than the driver allows, an error in a "
        "tile, or a warning about timing");
  }
  if (!check.stopped_at || check.counts_lines) return;
  for (const StoppedAt& stop : report.stops) {
    report.notes.push_back(
        stop.waiting_index == check.stopped_at
            ? fmt::format("check also stops at instruction {}", *check.stopped_at)
            : fmt::format("check stops at instruction {} and the log gives {}, so these may be two different faults",
                          *check.stopped_at, stop.index));
  }
}

}  // namespace

std::optional<TimeoutReport> explain_timeouts(const errors::ErrorReport& errors, const Design& design) {
  if (design.geometry.platform != Platform::ryzen_ai || (!design.compiled && !design.mlir)) return std::nullopt;
  bool has_timeout = false;
  std::vector<std::uint32_t> indices;
  for (const errors::ErrorRow& row : errors.rows) {
    has_timeout = has_timeout || row.record.event_name == "TIMEOUT";
    const std::optional<std::uint32_t> index = row.record.timeout.value_or(TimeoutState{}).operation_index;
    if (index && indices.size() <= most_stops && std::ranges::count(indices, *index) == 0) indices.push_back(*index);
  }
  if (!has_timeout) return std::nullopt;

  TimeoutReport report{.check = check_design(design)};
  if (indices.empty()) {
    report.notes.emplace_back("the log does not say at which instruction the job stopped");
  } else if (!design.compiled || design.compiled->sequences.empty()) {
    report.notes.emplace_back(
        "to name the instruction at which the job stopped, give the instruction stream (insts.bin) or the build "
        "folder");
  } else {
    if (indices.size() > most_stops)
      report.notes.push_back(fmt::format("only the first {} places are shown; --since picks later ones", most_stops));
    indices.resize(std::min(indices.size(), most_stops));
    const StreamReader stream(design);
    for (const std::uint32_t index : indices) report.stops.push_back(stream.stop_at(index));
    report.notes.emplace_back(
        "the firmware's operation index is taken to count the instructions from 0; that is unconfirmed, and the log "
        "does not say which design ran");
  }
  if (design.compiled && design.compiled->sequences.size() > 1) {
    report.notes.push_back("of several instruction streams, the one that ran is taken to be " +
                           design.compiled->sequences.front().name);
  } else {
    compare_with_check(report);
  }
  return report;
}

}  // namespace aieutil::check
