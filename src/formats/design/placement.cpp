#include <map>

#include "base/error.hpp"
#include "formats/design/design_file.hpp"
#include "formats/trace/packet_scanner.hpp"

namespace aieutil {
namespace {

/// The packet id of each unit.
using IdsByUnit = std::map<Unit, std::optional<std::uint8_t>>;

/// True if every unit of the design is then among those seen.
bool move_to_best_fit(Design& design, ArrayColumn lowest, const IdsByUnit& designed, const IdsByUnit& seen) {
  using Fit = std::pair<std::size_t, std::size_t>;  // Units found, and those among them whose packet id agrees.
  Fit best{0, 0};
  for (unsigned step = 0; step < Geometry::most_columns; ++step) {
    const ArrayColumn first{static_cast<std::uint8_t>((lowest.value + step) % Geometry::most_columns)};
    Fit fit{0, 0};
    for (const auto& [unit, id] : designed) {
      const auto found = seen.find({tile_at(unit.tile.column.value + first.value, unit.tile.row.value), unit.module});
      if (found == seen.end()) continue;
      ++fit.first;
      if (id == found->second) ++fit.second;
    }
    if (fit == best && fit.first != 0) design.other_places.push_back(first);
    if (fit <= best) continue;
    best = fit;
    design.partition.first = first;
    design.is_placed = true;
    design.other_places.clear();
  }
  return best.first == designed.size();
}

}  // namespace

void place_by_trace(Design& design, const TraceRecording& recording) {
  IdsByUnit designed;
  for (const TracedUnit& unit : design.trace_units) designed.emplace(unit.unit, unit.packet_id);
  for (const TraceSlice& slice : design.slices) {
    for (const TracedUnit& unit : slice.trace_units) designed.emplace(unit.unit, unit.packet_id);
  }
  if (design.is_placed || designed.empty()) return;
  const ArrayColumn lowest = design.partition.first;
  // The start of each buffer nearly always shows every unit. If it does not, the whole trace is read.
  for (const std::uint64_t words : {std::uint64_t{1} << 16, UINT64_MAX}) {
    IdsByUnit seen;
    for (const TraceBuffer& buffer : recording.buffers) {
      trace::PacketScanner scanner(buffer);
      scanner.stop_after_words(words);
      for (trace::Packet packet; scanner.next(packet);) seen.try_emplace(packet.unit, packet.id);
    }
    if (move_to_best_fit(design, lowest, designed, seen)) return;
    if (words != UINT64_MAX || design.is_placed || seen.empty()) continue;
    throw Error(
        "the trace is not of this design: it has packets from {}, and {} traces {}, in no column a unit that sent any. "
        "Give the files of the build that was run",
        to_string(seen.begin()->first), design.trace_source, to_string(designed.begin()->first));
  }
}

}  // namespace aieutil
