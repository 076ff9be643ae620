#include "model/stamp_log.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/lists.hpp"
#include "formats/timestamps/log_builder.hpp"

namespace aieutil::timestamps {

void merge(StampLog& log, StampLog more) {
  if (!log.reference) log.reference = more.reference;
  for (StampBuffer& buffer : more.buffers) {
    if (more.reference != log.reference) buffer.timer_offset.reset();
    log.buffers.push_back(std::move(buffer));
  }
  std::ranges::move(more.findings, std::back_inserter(log.findings));
  std::size_t stamps = 0;
  for (const StampBuffer& buffer : log.buffers) stamps += buffer.stamps.size();
  check_limits("the inputs together", stamps, log.buffers.size());
}

std::vector<LastStamp> last_stamps(const StampLog& log) {
  std::map<Tile, LastStamp> latest;
  for (const StampBuffer& buffer : log.buffers) {
    if (!buffer.tile || buffer.stamps.empty()) continue;
    const Stamp& stamp = buffer.stamps.back();
    const LastStamp last{.tile = *buffer.tile,
                         .id = stamp.id,
                         .cycle = stamp.cycle,
                         .unclosed = std::ranges::count(buffer.stamps, stamp.id, &Stamp::id) % 2 == 1,
                         .later_dropped = buffer.overflowed};
    LastStamp& kept = latest.try_emplace(last.tile, last).first->second;
    if (last.cycle > kept.cycle) kept = last;
  }
  return transformed(latest, [](const auto& entry) { return entry.second; });
}

}  // namespace aieutil::timestamps
