#include "measure/readings/port_watch.hpp"

#include "base/lists.hpp"
#include "driver/driver.hpp"
#include "measure/readings/routes.hpp"
#include "measure/staging/staging.hpp"

namespace aieutil::diagnosis {

PortWatch::PortWatch(Device& device, const Design& design) : device_(device) {
  try {
    set_up(design);
  } catch (const DesignGone&) {
    throw;
  } catch (const Error&) {
    watched_.clear();
  }
}

void PortWatch::set_up(const Design& design) {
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

PortWatch::~PortWatch() {
  const auto attempt = [this](auto&& action) {
    try_twice([&] {
      const DeviceStep step(device_);
      action();
    });
  };
  if (!holdings_.undo.empty()) attempt([&] { apply_writes(holdings_.undo, device_); });
  for (const Resource resource : holdings_.resources) attempt([&] { device_.free(resource); });
}

std::vector<status::PortActivity> PortWatch::read() const {
  const DeviceStep step(device_);
  return transformed(watched_, [&](const Watched& one) {
    return status::PortActivity{one.port, device_.read_field(one.port.tile, one.moved) != 0};
  });
}

}  // namespace aieutil::diagnosis
