#include "analysis/profile/derive.hpp"

#include <algorithm>
#include <array>

#include "arch/event_meaning.hpp"

namespace aieutil::profile {
namespace {

/// A number that may be missing or estimated, and passes either on to whatever is calculated from it.
struct Amount {
  std::optional<double> value;
  bool estimated = false;

  Amount(std::optional<double> number, bool is_estimate) : value(number), estimated(number && is_estimate) {}
  Amount(double number) : value(number) {}
};

Amount combine(const Amount& left, const Amount& right, auto&& operation) {
  if (!left.value || !right.value) return {std::nullopt, false};
  return {operation(*left.value, *right.value), left.estimated || right.estimated};
}
Amount operator*(const Amount& left, const Amount& right) { return combine(left, right, std::multiplies{}); }
Amount operator/(const Amount& left, const Amount& right) {
  return right.value == 0 ? Amount(std::nullopt, false) : combine(left, right, std::divides{});
}
/// Never below zero, which counters that are read one after another could otherwise give.
Amount operator-(const Amount& left, const Amount& right) {
  return combine(left, right, [](double from, double less) { return std::max(from - less, 0.0); });
}

Amount amount_of(std::optional<Cycles> cycles, bool estimated) {
  return {cycles ? std::optional(static_cast<double>(cycles->value)) : std::nullopt, estimated};
}
Amount amount_of(const EventCount& count) {
  return {count.value ? std::optional(static_cast<double>(*count.value)) : std::nullopt,
          count.standing == Standing::estimated};
}
Amount megahertz_of(const std::optional<Clock>& clock) {
  return {clock ? std::optional(clock->rate.value) : std::nullopt, false};
}

class Derivation {
 public:
  Derivation(ProfileEntry& entry, const std::optional<Clock>& clock)
      : entry_(entry), window_(amount_of(entry.cycles, entry.timer_reset)), megahertz_(megahertz_of(clock)) {}

  [[nodiscard]] const Amount& window() const { return window_; }

  void add(Metric metric, const Amount& amount) {
    const auto place = std::ranges::upper_bound(entry_.metrics, metric, {}, &Figure::metric);
    entry_.metrics.insert(place, {.metric = metric, .value = amount.value, .estimated = amount.estimated});
  }
  void add_percent(Metric metric, const Amount& part, const Amount& whole) {
    add(metric, combine(100.0 * part / whole, 100.0, [](double share, double all) { return std::min(share, all); }));
  }
  void add_time(Metric metric, const Amount& cycles) { add(metric, 1000.0 * cycles / megahertz_); }
  void add_share(Metric percent, Metric time, const Amount& cycles) {
    add_percent(percent, cycles, window_);
    add_time(time, cycles);
  }
  void add_throughput(const Amount& words, const Amount& cycles) {
    const double bytes_in_word = entry_.word_bytes;
    add(Metric::bytes, bytes_in_word * words);
    add(Metric::throughput_mb_s, bytes_in_word * words * megahertz_ / cycles);
    add(Metric::peak_mb_s, bytes_in_word * megahertz_);
    add_percent(Metric::peak_percent, words, cycles);
  }

 private:
  ProfileEntry& entry_;
  Amount window_;
  Amount megahertz_;
};

/// By `PortState`.
using PortCounts = std::array<const EventCount*, 4>;

bool watch_same_port(const EventCount& left, const EventCount& right) {
  return left.port == right.port && (left.port || meaning_of(left.event).index == meaning_of(right.event).index);
}

/// None if the entry watches several ports, whose figures would not add up to anything.
PortCounts port_counts_of(const ProfileEntry& entry) {
  PortCounts counts{};
  const EventCount* first = nullptr;
  for (const EventCount& count : entry.counters) {
    const std::optional<PortState> state = meaning_of(count.event).port;
    if (!state) continue;
    if (first == nullptr) first = &count;
    if (!watch_same_port(*first, count)) return {};
    const EventCount*& known = counts.at(static_cast<std::size_t>(*state));
    if (known == nullptr) known = &count;
  }
  return counts;
}

/// A port is idle, running or stalled in every cycle, so any two of them give the third.
void add_state(Derivation& derivation, Metric percent, Metric time, const EventCount* own, const EventCount* second,
               const EventCount* third) {
  const bool follows = second != nullptr && third != nullptr;
  if (follows && (own == nullptr || !own->value)) {
    derivation.add_share(percent, time, derivation.window() - amount_of(*second) - amount_of(*third));
  } else if (own != nullptr) {
    derivation.add_share(percent, time, amount_of(*own));
  }
}

void derive_for_port(Derivation& derivation, const PortCounts& counts) {
  const auto [idle, running, stalled, last] = counts;
  if (running != nullptr) derivation.add_throughput(amount_of(*running), derivation.window());
  add_state(derivation, Metric::transfer_percent, Metric::transfer_time_ns, running, stalled, idle);
  add_state(derivation, Metric::stalled_percent, Metric::stalled_time_ns, stalled, running, idle);
  add_state(derivation, Metric::idle_percent, Metric::idle_time_ns, idle, running, stalled);
  if (last != nullptr) derivation.add(Metric::packets, amount_of(*last));
}

void derive_for_core(Derivation& derivation, const ProfileEntry& entry, bool watches_port) {
  const EventCount* active = entry.find("ACTIVE");
  const EventCount* stalled = entry.find("GROUP_CORE_STALL");
  if (active != nullptr) derivation.add_percent(Metric::active_percent, amount_of(*active), derivation.window());
  if (stalled == nullptr) return;
  if (!watches_port) derivation.add_share(Metric::stalled_percent, Metric::stalled_time_ns, amount_of(*stalled));
  if (active != nullptr) {
    derivation.add_percent(Metric::utilization_percent, amount_of(*active) - amount_of(*stalled), derivation.window());
  }
}

}  // namespace

void derive_from_counts(ProfileEntry& entry, const std::optional<Clock>& clock) {
  Derivation derivation(entry, clock);
  const PortCounts counts = port_counts_of(entry);
  derive_for_port(derivation, counts);
  derive_for_core(derivation, entry, counts != PortCounts{});
}

void derive_from_run(ProfileEntry& entry, const std::optional<GraphRun>& run, const std::optional<Clock>& clock) {
  const EventCount* running = port_counts_of(entry).at(static_cast<std::size_t>(PortState::running));
  if (running == nullptr) return;
  const Amount cycles = run ? amount_of(run->cycles, run->estimated) : amount_of(std::nullopt, false);
  const double bytes_in_word = entry.word_bytes;
  Derivation(entry, clock)
      .add(Metric::run_throughput_mb_s, bytes_in_word * amount_of(*running) * megahertz_of(clock) / cycles);
}

void derive_from_transfer(ProfileEntry& entry, std::optional<std::uint64_t> bytes_requested,
                          std::optional<Cycles> cycles, const std::optional<Clock>& clock) {
  Derivation derivation(entry, clock);
  derivation.add(Metric::transfer_cycles, amount_of(cycles, false));
  derivation.add_time(Metric::transfer_time_ns, amount_of(cycles, false));
  if (!bytes_requested) return;
  derivation.add(Metric::bytes_requested, static_cast<double>(*bytes_requested));
  const auto words = static_cast<double>(words_for(*bytes_requested, entry.word_bytes));
  derivation.add_throughput({cycles ? std::optional(words) : std::nullopt, false}, amount_of(cycles, false));
}

void derive_from_latency(ProfileEntry& entry, std::optional<Cycles> latency, bool estimated,
                         const std::optional<Clock>& clock) {
  Derivation derivation(entry, clock);
  derivation.add(Metric::latency_cycles, amount_of(latency, estimated));
  derivation.add_time(Metric::latency_ns, amount_of(latency, estimated));
}

}  // namespace aieutil::profile
