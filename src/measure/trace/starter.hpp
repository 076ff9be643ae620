#pragma once

#include <map>
#include <optional>
#include <vector>

#include "measure/staging/event_routing.hpp"

namespace aieutil::trace_setup {

/// For each unit, the user event by which the host stops it.
using HostEvents = std::map<Unit, EventId>;

/// Gives trace units their start and stop events, and then sets the start going.
///
/// An immediate or delayed start reaches all units by one broadcast. A start by iteration or kernel event is each
/// core's own; units without a core of their own follow the first core.
class Starter {
 public:
  Starter(const TracePlan& plan, const Design& design, EventRouter& router, Staging& staging, Diagnostics& diagnostics);

  /// Stages the counters and broadcasts. False after an error diagnostic.
  [[nodiscard]] bool prepare(const HostEvents& units);
  [[nodiscard]] EventId start_of(Unit unit) const { return starts_.at(unit); }
  [[nodiscard]] EventId stop_of(Unit unit) const { return stops_.at(unit); }
  /// To be staged last, when every unit is listening.
  void fire();

 private:
  struct Signal {
    Unit unit;
    EventId event;
  };
  struct PendingCounter {
    Unit unit;
    std::uint8_t index = 0;
    EventId start;
    EventId stop;
  };

  [[nodiscard]] bool start_at_once(const HostEvents& units);
  [[nodiscard]] bool start_after_delay(const HostEvents& units);
  [[nodiscard]] bool start_with_kernels(const HostEvents& units);
  [[nodiscard]] bool stop_with_kernels(const HostEvents& units);

  [[nodiscard]] bool runs_kernel(Tile tile) const;
  [[nodiscard]] std::optional<Unit> first_core(const HostEvents& units);
  [[nodiscard]] std::optional<EventId> kernel_signal(Unit core);
  [[nodiscard]] std::optional<EventId> count_up_to(Unit unit, EventId start, EventId stop, std::uint32_t count);
  [[nodiscard]] std::optional<EventId> seen_by(Unit unit, EventId core_event);
  [[nodiscard]] bool distribute(Signal signal, const HostEvents& units);
  bool refuse(std::string_view reason);

  const TracePlan& plan_;
  const Design& design_;
  EventRouter& router_;
  Staging& staging_;
  Driver driver_;
  Diagnostics& diagnostics_;
  std::map<Unit, EventId> starts_;
  std::map<Unit, EventId> stops_;
  std::map<Unit, EventId> kernel_signals_;
  std::vector<PendingCounter> counters_;
  std::optional<Signal> by_host_;
};

}  // namespace aieutil::trace_setup
