#include "measure/readings/routes.hpp"

#include "formats/status/array_reader.hpp"

namespace aieutil::status {

Routes read_routes(Device& device, const Design& design) {
  const DeviceStep step(device);
  return read_routes(device, design, [&](Tile tile) { return device.is_gated(tile); });
}

}  // namespace aieutil::status
