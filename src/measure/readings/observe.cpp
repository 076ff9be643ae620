#include <algorithm>

#include "base/lists.hpp"
#include "base/stop_signals.hpp"
#include "driver/driver.hpp"
#include "measure/readings/readings.hpp"
#include "measure/staging/staging.hpp"

namespace aieutil::diagnosis {
namespace {

/// Tells a slow port from a stopped one. No status register changes while a port takes the words of a buffer one by
/// one, so this borrows a port selector for each port: the sticky bit of its PORT_RUNNING event then notes any word.
/// It needs no counter, which a profile may have used up.
class PortWatch {
 public:
  /// Leaves out a port whose tile has no free selector, and all of them if the device allows no writes.
  PortWatch(Device& device, const Design& design) : device_(device) {
    try {
      set_up(design);
    } catch (const DesignGone&) {
      throw;
    } catch (const Error&) {
      watched_.clear();
    }
  }
  PortWatch(const PortWatch&) = delete;
  PortWatch& operator=(const PortWatch&) = delete;

  /// Gives the selectors back as they were.
  ~PortWatch() {
    const auto attempt = [this](auto&& action) {
      try_twice([&] {
        const DeviceStep step(device_);
        action();
      });
    };
    if (!holdings_.undo.empty()) attempt([&] { apply_writes(holdings_.undo, device_); });
    for (const Resource resource : holdings_.resources) attempt([&] { device_.free(resource); });
  }

  /// Since this was made.
  [[nodiscard]] std::vector<status::PortActivity> read() const {
    const DeviceStep step(device_);
    return transformed(watched_, [&](const Watched& one) {
      return status::PortActivity{one.port, device_.read_field(one.port.tile, one.moved) != 0};
    });
  }

 private:
  struct Watched {
    TilePort port;
    RegisterField moved;
  };

  void set_up(const Design& design) {
    const DeviceStep step(device_);
    Staging staging(device_, design.geometry, Staging::Mode::apply);
    Driver driver(staging, design.geometry);
    const status::Routes routes = design.has_metadata ? status::Routes{} : status::read_routes(device_, design);
    for (const TilePort port : interface_ports(design, routes)) {
      const Unit unit{port.tile, Module::interface};
      const std::optional<std::uint8_t> selector = staging.take(unit, ResourceKind::port_selector);
      if (!selector) continue;
      driver.select_port(port.tile, *selector, port.port);
      const EventId running = driver.events(unit).port(PortState::running, *selector);
      const RegisterField moved = driver.layout(unit).sticky_bit(running);
      // Writing 1 clears a sticky bit.
      staging.write(port.tile, moved.offset, moved.field.mask());
      watched_.push_back({.port = port, .moved = moved});
    }
    Changes changes = staging.finish();
    holdings_ = std::move(changes.holdings);
    apply_writes(changes.writes, device_);
  }

  Device& device_;
  Holdings holdings_;
  std::vector<Watched> watched_;
};

}  // namespace

std::vector<status::ArraySnapshot> observe(Device& device, const Design& design) {
  std::vector<status::ArraySnapshot> pair{status::take_snapshot(device, design)};
  device.wait(first_wait);
  pair.push_back(status::take_snapshot(device, design));
  const bool has_no_job = pair.back().jobs && !pair.back().jobs->has_one_running();
  if (shows_progress(pair) || has_ended(pair.back()) || has_no_job) return pair;

  const StopSignals stop;
  const int earlier_signals = stop.count();
  const PortWatch ports(device, design);
  // Each wait is as long as all before it and a half, so that no steady rhythm looks like standing still.
  for (Nanoseconds waited = first_wait; waited < longest_wait && stop.count() == earlier_signals;) {
    const Nanoseconds wait = std::min(Nanoseconds{waited.value * 3 / 2 + 1}, longest_wait - waited);
    device.wait(wait);
    waited += wait;
    pair.back() = status::take_snapshot(device, design);
    pair.back().ports = ports.read();
    if (shows_progress(pair) || are_apart(pair.front(), pair.back(), long_stillness)) break;
  }
  return pair;
}

}  // namespace aieutil::diagnosis
