#include "analysis/check/rules.hpp"

#include <algorithm>
#include <set>

#include "array/dma_setup.hpp"
#include "array/switch_map.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::check {
namespace {

class Rules {
 public:
  Rules(const Geometry& geometry, Stretch& stretch, RuleScope scope, const Names& names,
        std::vector<Violation>& findings)
      : geometry_(geometry),
        stretch_(stretch),
        scope_(scope),
        names_(names),
        findings_(findings),
        switches_(stretch.registers, geometry, [](Tile /*tile*/) { return true; }) {}

  void apply() {
    // The first generation's descriptors and locks follow other rules.
    const bool has_task_queues = geometry_.traits().has_dma_tasks;
    if (!has_task_queues || !scope_.has_sequence) check_circuits();
    if (!has_task_queues) return;
    for (const auto& [on, use] : stretch_.channels) {
      for (const Task& task : use.tasks) note_releases(on, task);
    }
    for (const auto& [on, use] : stretch_.channels) {
      check_tokens(on, use);
      for (const Task& task : use.tasks) check_task(on, task);
      if (use.tasks.empty() || !scope_.has_sequence || !scope_.has_routes) continue;
      on.channel.direction == DmaDirection::mm2s ? check_sender(on, use) : check_receiver(on, use);
    }
  }

 private:
  void add(Rule rule, TileChannel on, std::optional<Moment> at, std::string message) {
    const auto is_same = [&](const Violation& one) {
      return one.rule == rule && one.tile == on.tile && one.channel == on.channel;
    };
    if (std::ranges::any_of(findings_, is_same)) return;
    findings_.push_back({.rule = rule,
                         .message = std::move(message),
                         .tile = on.tile,
                         .channel = on.channel,
                         .instruction = at ? std::optional(at->index) : std::nullopt});
  }

  [[nodiscard]] TilePort port_at(TileChannel on) const {
    return {on.tile, port_of(geometry_.generation, geometry_.kind_of(on.tile), on.channel)};
  }

  /// An interface tile's port may belong to the programmable logic instead.
  [[nodiscard]] std::optional<TileChannel> channel_at(TilePort end) const {
    const std::optional<DmaChannel> channel =
        channel_behind(geometry_.generation, geometry_.kind_of(end.tile), end.port);
    if (!channel || (geometry_.kind_of(end.tile) == TileKind::interface &&
                     stretch_.registers.value(end.tile, interface_multiplexer(geometry_.generation, *channel)) !=
                         multiplexer_to_dma))
      return std::nullopt;
    return TileChannel{end.tile, *channel};
  }

  void check_tokens(TileChannel on, const ChannelUse& use) {
    std::size_t tokens = 0;
    auto task = use.tasks.begin();
    for (std::size_t n = 0; n < use.waits.size(); ++n) {
      for (; task != use.tasks.end() && (!task->at || task->at->place < use.waits[n].place); ++task) {
        tokens += task->has_token ? 1U : 0U;
      }
      if (tokens > n) continue;
      const std::string reason = task == use.tasks.begin() ? "no transfer has been queued there"
                                 : tokens == 0
                                     ? "no transfer there asks for a token (issue_token)"
                                     : fmt::format("that is wait {} there, and the transfers before it issue only {}",
                                                   n + 1, count_of(tokens, "token"));
      return add(Rule::wait_without_token, on, use.waits[n],
                 fmt::format("{} waits for {}, but {}", names_.instruction(use.waits[n].index), names_.of(on), reason));
    }
  }

  void check_task(TileChannel on, const Task& task) {
    const TileKind kind = geometry_.kind_of(on.tile);
    const unsigned half = dma_of(geometry_.generation, kind).descriptors / 2U;
    const std::uint64_t memory =
        kind == TileKind::memory ? 3 * std::uint64_t{memory_tile_own_address} : geometry_.data_memory_bytes(kind);
    for (const auto& [id, descriptor, is_patched] : task.chain) {
      const auto tell = [&, id = id](Rule rule, std::string_view what) {
        add(rule, on, task.at, fmt::format("descriptor {} of {} {}", id, names_.of(on), what));
      };
      if (!descriptor.valid) return tell(Rule::bd_invalid, "is not valid");
      if (descriptor.words == 0) tell(Rule::bd_empty, "has a length of 0");
      if (kind == TileKind::memory && (id >= half) != (on.channel.number % 2 == 1))
        tell(Rule::bd_wrong_bank,
             fmt::format("is out of its reach: odd channels use {} and up, even ones the rest", half));
      // Strides may repeat or pad what is read, so the length proves nothing of a sender.
      const std::uint64_t least_bytes =
          on.channel.direction == DmaDirection::s2mm && is_linear(on.tile, id) ? 4ULL * descriptor.words : 4;
      if (kind != TileKind::interface && descriptor.byte_address + least_bytes > memory)
        tell(Rule::bd_out_of_range, "reaches past the end of the memory");
      if (kind == TileKind::interface && task.at && !is_patched)
        tell(Rule::address_not_patched, "is tied to no argument, so it uses whatever address it holds");
    }
    if (kind == TileKind::memory && scope_.has_sequence) check_locks(on, task);
    if (kind != TileKind::interface && on.channel.direction == DmaDirection::s2mm) check_overlap(on, task);
  }

  /// Whether a descriptor has no bit set that a linear transfer would not.
  [[nodiscard]] bool is_linear(Tile tile, unsigned id) const {
    const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
    DescriptorWords words{};
    for (unsigned n = 0; n < dma.descriptor_words; ++n)
      words[n] = stretch_.registers.value(tile, dma.descriptor(id, n));
    const TileKind kind = geometry_.kind_of(tile);
    return encode_descriptor(geometry_.generation, kind, decode_descriptor(geometry_.generation, kind, words)) == words;
  }

  [[nodiscard]] std::optional<compiled::InTile> lock_of(Tile tile, const std::optional<LockStep>& step) const {
    return step ? compiled::lock_named_by(geometry_, tile, step->lock) : std::nullopt;
  }

  void note_releases(TileChannel on, const Task& task) {
    for (const QueuedDescriptor& one : task.chain) {
      const auto lock = lock_of(on.tile, one.descriptor.release);
      if (lock) released_.emplace(lock->tile, lock->index);
    }
  }

  [[nodiscard]] RegisterField place_of(compiled::InTile lock) const {
    return dma_of(geometry_.generation, geometry_.kind_of(lock.tile)).lock_value(lock.index);
  }

  /// No core reaches a memory tile's locks, so its descriptors tell all.
  void check_locks(TileChannel on, const Task& task) {
    for (const QueuedDescriptor& one : task.chain) {
      const auto lock = lock_of(on.tile, one.descriptor.acquire);
      if (!lock || one.descriptor.acquire->value >= 0 || released_.contains({lock->tile, lock->index}) ||
          contains(stretch_.locks_set, std::pair(lock->tile, place_of(*lock).offset)))
        continue;
      const std::uint32_t value = stretch_.registers.value(lock->tile, place_of(*lock));
      const std::uint32_t passes = value / static_cast<std::uint32_t>(-one.descriptor.acquire->value);
      if (!task.is_endless && passes >= task.passes) continue;
      add(Rule::lock_never_released, on, task.at,
          fmt::format("{} takes {} on every pass; it starts at {} and nothing releases it", names_.of(on),
                      names_.lock(lock->tile, lock->index), value));
    }
  }

  /// Two receivers that begin at one address, and that no lock keeps apart.
  void check_overlap(TileChannel on, const Task& task) {
    if (task.at || task.chain.empty()) return;
    const Descriptor& own = task.chain.front().descriptor;
    const auto may_begin = [&](const Descriptor& descriptor, const Descriptor& other) {
      const auto lock = lock_of(on.tile, descriptor.acquire);
      if (!lock) return true;
      const int needed = -descriptor.acquire->value * (descriptor.acquire == other.acquire ? 2 : 1);
      return needed > 0 && static_cast<int>(stretch_.registers.value(lock->tile, place_of(*lock))) >= needed;
    };
    for (TileChannel other{on.tile, {}}; other.channel.number < on.channel.number; ++other.channel.number) {
      const std::vector<Task>& tasks = stretch_.tasks_of(other);
      if (tasks.empty() || tasks.front().at || tasks.front().chain.empty()) continue;
      const Descriptor& theirs = tasks.front().chain.front().descriptor;
      if (theirs.byte_address != own.byte_address || std::min(theirs.words, own.words) == 0 ||
          !may_begin(own, theirs) || !may_begin(theirs, own))
        continue;
      add(Rule::writers_overlap, on, task.at,
          fmt::format("{} and {} write to the same address at once", names_.of(other), names_.of(on)));
    }
  }

  static std::string dead_end(const RouteEnd& end) {
    return fmt::format("leads nowhere after {} of {}", to_string(end.at.port), to_string(end.at.tile));
  }

  /// Where it is not known which channels are used. Masks let unused packet ids through, so only circuits are judged.
  void check_circuits() {
    for (const auto& [source, end] : scope_.has_routes ? switches_.flows() : std::vector<SwitchFlow>{}) {
      if (end.kind != RouteEnd::Kind::broken || end.by_packet || end.at == source) continue;
      findings_.push_back({.rule = Rule::route_dead_end,
                           .message = fmt::format("the stream from {} of {} {}", to_string(source.port),
                                                  to_string(source.tile), dead_end(end)),
                           .tile = source.tile});
    }
  }

  void check_sender(TileChannel on, const ChannelUse& use) {
    const std::optional<Moment> at = use.tasks.front().at;
    if (!switches_.is_enabled(port_at(on)))
      return add(Rule::channel_without_route, on, at, names_.of(on) + " is started but has no route");
    std::set<std::optional<unsigned>> ids;
    for (const Task& task : use.tasks) {
      for (const QueuedDescriptor& one : task.chain) {
        ids.insert(one.descriptor.packet ? std::optional<unsigned>(one.descriptor.packet->id) : std::nullopt);
      }
    }
    // Without an id in its descriptors, a sender into packet routes has the headers in its data.
    if (std::ranges::any_of(switches_.downstream(port_at(on)), &RouteEnd::by_packet)) ids.erase(std::nullopt);
    for (const std::optional<unsigned> id : ids) {
      for (const RouteEnd& end : switches_.path_of(port_at(on), id).ends) {
        if (end.kind == RouteEnd::Kind::broken)
          add(Rule::route_dead_end, on, at, fmt::format("the stream from {} {}", names_.of(on), dead_end(end)));
        const std::optional<TileChannel> to = end.kind == RouteEnd::Kind::endpoint ? channel_at(end.at) : std::nullopt;
        if (!to) continue;
        if (stretch_.tasks_of(*to).empty()) {
          add(Rule::receiver_never_started, *to, std::nullopt,
              fmt::format("{} is never started, though {} sends to it", names_.of(*to), names_.of(on)));
        } else if (on.tile.row.value == 0 && !id && !end.by_packet) {
          check_whole_buffers(on, use, *to);
        }
      }
    }
  }

  void check_whole_buffers(TileChannel on, const ChannelUse& use, TileChannel to) {
    const Task& ring = stretch_.tasks_of(to).front();
    if (!ring.is_endless || !ring.is_whole || ring.chain.back().descriptor.next != ring.chain.front().id ||
        ring.bytes() == 0 || std::ranges::any_of(use.tasks, &Task::is_endless))
      return;
    std::uint64_t sent = 0;
    for (const Task& task : use.tasks) sent += task.bytes();
    std::uint64_t rest = sent % (ring.bytes() / ring.passes);
    for (const QueuedDescriptor& one : ring.chain) {
      const std::uint64_t size = 4 * std::uint64_t{one.descriptor.words};
      if (rest == 0) return;
      if (rest < size) {
        return add(Rule::partial_buffer, on, use.tasks.back().at,
                   fmt::format("{} sends {}, which leaves a buffer of {} with {} of its {}", names_.of(on),
                               count_of(sent, "byte"), names_.of(to), format_count(rest), count_of(size, "byte")));
      }
      rest -= size;
    }
  }

  void check_receiver(TileChannel on, const ChannelUse& use) {
    const std::optional<Moment> at = use.tasks.front().at;
    const std::vector<RouteEnd> sources =
        switches_.is_enabled(port_at(on)) ? switches_.upstream(port_at(on)) : std::vector<RouteEnd>{};
    if (!contains(sources, RouteEnd::Kind::endpoint, &RouteEnd::kind))
      return add(Rule::channel_without_route, on, at, names_.of(on) + " is started but no route reaches it");
    const std::optional<TileChannel> from = sources.size() == 1 ? channel_at(sources.front().at) : std::nullopt;
    if (!from || !stretch_.tasks_of(*from).empty()) return;
    add(Rule::input_never_fed, *from, std::nullopt,
        fmt::format("{} is never given a transfer, though {} expects its data", names_.of(*from), names_.of(on)));
  }

  const Geometry& geometry_;
  Stretch& stretch_;
  RuleScope scope_;
  const Names& names_;
  std::vector<Violation>& findings_;
  SwitchMap switches_;
  std::set<std::pair<Tile, unsigned>> released_;
};

}  // namespace

void apply_rules(const Geometry& geometry, Stretch& stretch, RuleScope scope, const Names& names,
                 std::vector<Violation>& findings) {
  Rules(geometry, stretch, scope, names, findings).apply();
}

}  // namespace aieutil::check
