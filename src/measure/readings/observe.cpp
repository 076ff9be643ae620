#include "measure/readings/observe.hpp"

#include <algorithm>

#include "base/stop_signals.hpp"
#include "measure/readings/port_watch.hpp"
#include "measure/readings/snapshot.hpp"

namespace aieutil::diagnosis {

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
