#include "check/cause.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::check {
namespace {

using diagnosis::Actor;
using diagnosis::ActorKind;
using diagnosis::Condition;

class CauseFinder {
 public:
  CauseFinder(const Hang& hang, std::vector<Violation>& findings)
      : hang_(hang), names_(hang.names), findings_(findings) {
    measure();
  }

  Violation find() {
    const auto lacks_token = std::ranges::find_if(findings_, [&](const Violation& one) {
      return one.rule == Rule::wait_without_token && one.instruction == hang_.at.index;
    });
    if (lacks_token != findings_.end()) return take(lacks_token);
    Violation cause = reason();
    cause.message = fmt::format("{} waits for {}, but {}", names_.instruction(hang_.at.index), wish(), cause.message);
    if (!cause.instruction) cause.instruction = hang_.at.index;
    return cause;
  }

 private:
  [[nodiscard]] const Actor& actor(std::size_t step) const { return hang_.waits.graph[path()[step]]; }
  [[nodiscard]] const std::vector<diagnosis::ActorIndex>& path() const { return hang_.waits.path.actors; }
  [[nodiscard]] bool receives() const { return hang_.awaited.channel.direction == DmaDirection::s2mm; }

  [[nodiscard]] sim::ChannelTotals totals_of(TileChannel on) const {
    const auto found = std::ranges::find_if(hang_.play.channels, [&](const sim::ChannelTotals& one) {
      return one.tile == on.tile && one.channel == on.channel;
    });
    return found == hang_.play.channels.end() ? sim::ChannelTotals{} : *found;
  }

  [[nodiscard]] bool is_queued(const Task& task) const { return !task.at || task.at->place < hang_.at.place; }

  /// What the awaited channel has to move in this run before the token comes, and what it has moved.
  void measure() {
    auto tokens = std::ranges::count_if(hang_.stretch.channels.at(hang_.awaited).waits,
                                        [&](Moment wait) { return wait.place <= hang_.at.place; });
    std::uint64_t queued = 0;
    for (const Task& task : hang_.stretch.tasks_of(hang_.awaited)) {
      if (!is_queued(task)) break;
      queued += task.bytes();
      if (tokens > 0) wanted_ = queued;
      tokens -= task.has_token ? 1 : 0;
    }
    moved_ = queued - std::min(queued, totals_of(hang_.awaited).bytes_left.value_or(queued));
    // They are counted in the buffers at the stream's other end, if those are all alike.
    if (path().size() < 2 || actor(1).kind != ActorKind::channel) return;
    const std::vector<Task>& tasks = hang_.stretch.tasks_of({actor(1).tile, *actor(1).channel});
    if (tasks.size() != 1 || tasks[0].chain.empty()) return;
    const std::uint64_t size = 4 * std::uint64_t{tasks[0].chain[0].descriptor.words};
    const auto is_alike = [&](const QueuedDescriptor& one) { return 4 * std::uint64_t{one.descriptor.words} == size; };
    if (size != 0 && wanted_ % size == 0 && moved_ % size == 0 && std::ranges::all_of(tasks[0].chain, is_alike))
      buffer_bytes_ = size;
  }

  [[nodiscard]] std::string wish() const {
    const std::string amount = buffer_bytes_ ? count_of(wanted_ / *buffer_bytes_, "buffer") : count_of(wanted_, "byte");
    const std::string name = names_.of(hang_.awaited);
    return receives() ? fmt::format("{} from {}", amount, name) : fmt::format("{} to send {}", name, amount);
  }

  [[nodiscard]] std::string so_far() const { return format_count(moved_ / buffer_bytes_.value_or(1)); }
  [[nodiscard]] std::string after() const { return moved_ == 0 ? "" : fmt::format("after {} of them ", so_far()); }

  Violation take(std::vector<Violation>::iterator one) {
    Violation taken = std::move(*one);
    findings_.erase(one);
    return taken;
  }

  /// The first finding of one of the rules about a channel among the last `steps` of the path.
  std::optional<Violation> take_on_path(std::initializer_list<Rule> rules, std::size_t steps,
                                        Severity least = Severity::note) {
    for (std::size_t step = path().size(); step-- > path().size() - std::min(steps, path().size());) {
      const auto found = std::ranges::find_if(findings_, [&](const Violation& one) {
        return contains(rules, one.rule) && one.severity >= least && one.tile == actor(step).tile &&
               one.channel == actor(step).channel;
      });
      if (found != findings_.end()) return take(found);
    }
    return std::nullopt;
  }

  Violation reason() {
    // A task that was dropped, or that ran with the wrong descriptor.
    if (auto found = take_on_path({Rule::queue_overflow, Rule::bd_overwritten}, path().size(), Severity::error))
      return *found;
    if (auto found = take_on_path({Rule::bd_invalid, Rule::bd_empty, Rule::lock_never_released}, path().size()))
      return *found;
    if (path().empty() || (!hang_.waits.path.is_cycle && !actor(path().size() - 1).lock &&
                           actor(path().size() - 1).condition == Condition::waits_outside)) {
      const auto first = std::ranges::find(findings_, Rule::route_dead_end, &Violation::rule);
      if (first != findings_.end()) return take(first);
    }
    if (auto found = take_on_path(
            {Rule::channel_without_route, Rule::partial_buffer, Rule::receiver_never_started, Rule::input_never_fed},
            hang_.waits.path.is_cycle ? 0 : 1))
      return *found;
    if (path().empty()) return {.rule = Rule::deadlock, .message = "nothing moves", .tile = hang_.awaited.tile};
    const Actor& end = actor(path().size() - 1);
    Violation cause = hang_.waits.path.is_cycle ? cycle() : at_end(end);
    cause.tile = end.tile;
    cause.channel = end.channel;
    return cause;
  }

  [[nodiscard]] std::string name_of_actor(const Actor& one) const {
    return one.channel ? names_.of({one.tile, *one.channel}) : one.name;
  }

  [[nodiscard]] Violation at_end(const Actor& end) const {
    const std::string name = name_of_actor(end);
    if (end.condition == Condition::not_started)
      return {.rule = Rule::core_not_enabled, .message = name + " is not enabled"};
    if (end.condition != Condition::ended) {
      return {.rule = end.lock ? Rule::lock_never_released : Rule::route_dead_end,
              .message = fmt::format("{}{} waits for {}", after(), name, end.reason)};
    }
    if (end.kind == ActorKind::core) {
      return {.rule = Rule::core_ended,
              .message = moved_ == 0 || !receives() ? fmt::format("{}the program of {} has ended", after(), name)
                                                    : fmt::format("the program of {} ends after {}", name, so_far())};
    }
    if (end.kind == ActorKind::channel)
      return {.rule = Rule::channel_ended, .message = fmt::format("{}{} has finished its last task", after(), name)};
    const std::vector<Task>& tasks = hang_.stretch.tasks_of({end.tile, *end.channel});
    const auto next = std::ranges::find_if(tasks, [&](const Task& task) { return !is_queued(task); });
    const std::string later =
        next == tasks.end() ? ""
                            : fmt::format("; its next transfer comes only at {}", names_.instruction(next->at->index));
    if (end.channel->direction == DmaDirection::s2mm) {
      return {.rule = Rule::output_not_taken,
              .message = fmt::format("{}{} has no transfer to take its data, which holds up the rest{}", after(), name,
                                     later)};
    }
    return {.rule = Rule::input_too_short, .message = fmt::format("{} sends enough for {}{}", name, so_far(), later)};
  }

  [[nodiscard]] Violation cycle() const {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> parts;
    const auto first = static_cast<std::size_t>(std::ranges::find(path(), path().back()) - path().begin());
    for (std::size_t step = first; step + 1 < path().size(); ++step) {
      const Actor& one = actor(step);
      if (one.lock)
        parts.push_back(fmt::format("{} for {}", name_of_actor(one), names_.lock(one.lock->tile, one.lock->number)));
    }
    if (parts.size() > most_named) {
      parts[most_named - 1] = fmt::format("and {} more", parts.size() - most_named + 1);
      parts.resize(most_named);
    }
    return {.rule = Rule::deadlock, .message = fmt::format("{}these wait in a circle: {}", after(), join(parts, "; "))};
  }

  const Hang& hang_;
  const Names& names_;
  std::vector<Violation>& findings_;
  std::uint64_t wanted_ = 0;
  std::uint64_t moved_ = 0;
  std::optional<std::uint64_t> buffer_bytes_;
};

}  // namespace

Violation cause_of(const Hang& hang, std::vector<Violation>& findings) { return CauseFinder(hang, findings).find(); }

}  // namespace aieutil::check
