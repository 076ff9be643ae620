#include "measure/readings/snapshot.hpp"

#include "formats/status/array_reader.hpp"

namespace aieutil::status {

ArraySnapshot take_snapshot(Device& device, const Design& design) {
  const Nanoseconds uptime = device.uptime();
  const DeviceStep step(device);
  ArraySnapshot snapshot = read_snapshot(device, design, [&](Tile tile) { return device.is_gated(tile); });
  snapshot.uptime = uptime;
  snapshot.jobs = device.jobs();
  return snapshot;
}

}  // namespace aieutil::status
