#include "analysis/diagnosis/measures.hpp"

#include <algorithm>

#include "analysis/diagnosis/dataflow.hpp"
#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

EventKind kind_of(Stall stall) {
  constexpr std::array kinds{EventKind::lock_stall, EventKind::memory_stall, EventKind::stream_stall,
                             EventKind::cascade_stall};
  return kinds.at(static_cast<std::size_t>(stall));
}

/// What the last snapshot adds to a kernel's counts. True if its active time had to be assumed.
bool complete_from(const status::ArraySnapshot& snapshot, Cycles window, KernelTime& kernel) {
  const status::TileState* state = snapshot.find(kernel.tile);
  if (state == nullptr) return false;
  for (const Stall stall : all_stalls) {
    if (!kernel.stall(stall) && never_raised(snapshot.geometry.generation, *state, {event_of(stall)})) {
      kernel.stall(stall) = Cycles{};
    }
  }
  if (kernel.active || !state->core || activity_of(*state->core) < status::CoreActivity::executing) return false;
  kernel.active = window;
  return true;
}

/// Nothing unless exactly one of the four was not measured.
std::optional<Stall> only_missing_stall(const KernelTime& kernel) {
  const auto is_missing = [&](Stall stall) { return !kernel.stall(stall); };
  if (std::ranges::count_if(all_stalls, is_missing) != 1) return std::nullopt;
  return *std::ranges::find_if(all_stalls, is_missing);
}

Cycles known_stalls(const KernelTime& kernel) {
  Cycles sum;
  for (const std::optional<Cycles>& stall : kernel.stalls) sum += stall.value_or(Cycles{});
  return sum;
}

/// Three stalls and their sum give the fourth.
void derive_last_stall(KernelTime& kernel) {
  const std::optional<Stall> missing = only_missing_stall(kernel);
  if (missing && kernel.any_stall) kernel.stall(*missing) = minus(*kernel.any_stall, known_stalls(kernel));
}

/// A cascade needs a second core, and the usual trace of a single one leaves its stall out.
void assume_no_cascade(Measures& measures) {
  if (measures.kernels.size() != 1) return;
  KernelTime& kernel = measures.kernels.front();
  if (only_missing_stall(kernel) != Stall::cascade) return;
  kernel.any_stall = known_stalls(kernel);
  measures.notes.emplace_back("CASCADE_STALL was not traced; if the kernel uses a cascade, that time counts as work.");
}

/// A port is running, stalled or idle in every cycle, so two of the three give the third.
void derive_port_state(PortTime& port, Cycles cycles) {
  if (!port.idle || port.running.has_value() == port.stalled.has_value()) return;
  const Cycles rest = minus(cycles, *port.idle + port.running.value_or(Cycles{}) + port.stalled.value_or(Cycles{}));
  (port.running ? port.stalled : port.running) = rest;
}

Cycles length_of_run(const Measures& measures) {
  const auto is_timed = [](const KernelTime& kernel) { return kernel.active.has_value(); };
  if (std::ranges::none_of(measures.kernels, is_timed)) return measures.run;
  Cycles run;
  for (const KernelTime& kernel : measures.kernels) run = std::max(run, kernel.active.value_or(Cycles{}));
  for (const PortTime& port : measures.ports) {
    run = std::max(run, port.running.value_or(Cycles{}) + port.stalled.value_or(Cycles{}));
  }
  return run;
}

}  // namespace

std::string event_of(Stall stall) { return std::string(event_of(kind_of(stall))); }

std::optional<Cycles> KernelTime::stalled() const {
  if (any_stall) return any_stall;
  if (!std::ranges::all_of(all_stalls, [&](Stall kind) { return stall(kind).has_value(); })) return std::nullopt;
  return known_stalls(*this);
}

std::optional<Cycles> KernelTime::work() const {
  const std::optional<Cycles> lost = stalled();
  if (!active || !lost) return std::nullopt;
  return minus(*active, *lost);
}

std::optional<Cycles> KernelTime::busy() const {
  const std::optional<Cycles> working = work();
  if (!working || !stall(Stall::memory)) return std::nullopt;
  return *working + *stall(Stall::memory);
}

bool take_count(KernelTime& kernel, EventKind event, Cycles cycles) {
  std::optional<Cycles>* field = nullptr;
  if (event == EventKind::active) field = &kernel.active;
  if (event == EventKind::any_stall) field = &kernel.any_stall;
  for (const Stall stall : all_stalls) {
    if (event == kind_of(stall)) field = &kernel.stall(stall);
  }
  if (field != nullptr) *field = cycles;
  return field != nullptr;
}

std::optional<double> percent_of(std::optional<Cycles> part, Cycles whole) {
  if (!part || whole.value == 0) return std::nullopt;
  return 100.0 * static_cast<double>(part->value) / static_cast<double>(whole.value);
}

Measures measure(const Evidence& evidence, const Context& context) {
  const Design design = context.design.value_or(Design{});
  Measures measures;
  if (evidence.profile != nullptr) measures = measure_profile(*evidence.profile);
  if (measures.kernels.empty() && measures.ports.empty()) {
    measures = evidence.trace != nullptr ? measure_trace(*evidence.trace, design) : Measures{};
  }
  // Without metadata every core is watched, whether or not the design uses it.
  std::erase_if(measures.kernels, [&](const KernelTime& kernel) {
    return kernel.active == Cycles{} && kernel.name.empty() && !design.has_metadata;
  });
  bool assumes_active = false;
  for (KernelTime& kernel : measures.kernels) {
    if (kernel.name.empty()) kernel.name = kernel_name(design, kernel.tile);
    if (!evidence.snapshots.empty()) assumes_active |= complete_from(evidence.snapshots.front(), measures.run, kernel);
    derive_last_stall(kernel);
  }
  if (measures.origin == Origin::trace && evidence.snapshots.empty()) assume_no_cascade(measures);
  if (assumes_active) {
    measures.notes.emplace_back("ACTIVE was not counted, so cores that still run are taken to have run throughout.");
  }
  for (PortTime& port : measures.ports) derive_port_state(port, measures.run);
  measures.run = length_of_run(measures);
  return measures;
}

}  // namespace aieutil::diagnosis
