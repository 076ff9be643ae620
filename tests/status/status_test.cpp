#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "measure/readings/readings.hpp"
#include "render/reports/array.hpp"
#include "support/checks.hpp"
#include "support/counting_device.hpp"
#include "support/diagnosis_rig.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using status::ArraySnapshot;

/// The kernel starves: its port sends 100 of its 256 words in the first 1,000 cycles.
WorkloadBuilder starving_filter(std::string_view board, Tile kernel) {
  return WorkloadBuilder(board, 4)
      .plio("in", 6, {{"stream", 1}, {"words_per_cycle", 0.1}})
      .gmio("out", 7)
      .kernel("fir", kernel, 500)
      .edge("in", "fir", 256)
      .edge("fir", "out", 256);
}

ArraySnapshot snapshot_of(DiagnosisRig& rig) { return status::take_snapshot(*rig.device, *rig.context.design); }

/// As Ryzen AI's mainline driver does.
class NoTimersOrDescriptors final : public CountingDevice {
 public:
  using CountingDevice::CountingDevice;

  std::uint32_t read(Tile tile, Offset offset) override {
    const bool is_timer = (offset.value & 0xFFF8U) == 0x40F8;
    const bool is_descriptor = offset.value >= 0x1D000 && offset.value < 0x1D200;
    if (is_timer || is_descriptor) throw Error("this driver shows no such register");
    return CountingDevice::read(tile, offset);
  }
};

}  // namespace

TEST_CASE("a snapshot shows a starved kernel, its channel's progress and its buffers") {
  DiagnosisRig rig(starving_filter("vek280", tile_at(6, 3)));
  const ArraySnapshot snapshot = snapshot_of(rig.run(1000));
  const status::TileState& tile = *snapshot.find(tile_at(6, 3));
  CHECK(tile.timer == Cycles{1000});
  CHECK(activity_of(*tile.core) == status::CoreActivity::waits_for_lock);
  CHECK(awaited_memory(snapshot.geometry, tile.tile, *tile.core) == tile.tile);
  const status::ChannelState& receiver = tile.channels.front();
  CHECK(receiver.write_count == 100);
  const std::vector<Descriptor> ring = descriptors_of(snapshot.geometry, tile.tile, receiver);
  REQUIRE(ring.size() == 2);
  CHECK(ring[0].words == 256);
  CHECK(snapshot.refusal == std::nullopt);
}

TEST_CASE("taking a snapshot and reading the routes write nothing and let no time pass") {
  DiagnosisRig rig(starving_filter("vck190", tile_at(6, 1)));
  const std::string before = rig.run(3000).device->save();
  CountingDevice device(*rig.device);
  CHECK(!status::take_snapshot(device, *rig.context.design).tiles.empty());
  CHECK(status::read_routes(device, *rig.context.design).connections.size() == 2);
  CHECK(device.writes == 0);
  CHECK(rig.device->save() == before);
}

TEST_CASE("the routes join ports and DMA channels as the workload does") {
  const DiagnosisRig rig(starving_filter("vek280", tile_at(6, 3)).set("event_trace", true));
  const std::vector<status::Connection> expected{
      {.from = {tile_at(6, 0), slave_port(PortKind::south, 1)}, .to = {tile_at(6, 3), master_port(PortKind::dma, 0)}},
      {.from = {tile_at(6, 3), slave_port(PortKind::dma, 0)}, .to = {tile_at(7, 0), master_port(PortKind::south, 2)}}};
  CHECK(rig.routes.connections == expected);
}

TEST_CASE("registers that a device refuses are unknown and not 0, and the rest are still read") {
  DiagnosisRig rig(starving_filter("vek280", tile_at(6, 3)));
  NoTimersOrDescriptors device(*rig.run(1000).device);
  const ArraySnapshot snapshot = status::take_snapshot(device, *rig.context.design);
  const status::TileState& tile = *snapshot.find(tile_at(6, 3));
  CHECK(!tile.timer);
  CHECK(!tile.channels.front().descriptors);
  CHECK(tile.locks.size() == 16);
  CHECK(printed(aie_report(snapshot, rig.context, {})) == Containing{"this driver shows no such register"});
}

TEST_CASE("a snapshot comes back from JSON as it went, and one that does not fit its array is refused") {
  DiagnosisRig rig(starving_filter("vek280", tile_at(6, 3)));
  ArraySnapshot snapshot = snapshot_of(rig.run(1000));
  const auto read_back = [&] {
    return dump_json(to_json(from_json<ArraySnapshot>(parse_json(dump_json(to_json(snapshot)), "s.json"))));
  };
  CHECK(read_back() == dump_json(to_json(snapshot)));
  SUBCASE("a tile outside") {
    snapshot.tiles.back().tile = tile_at(38, 0);
    CHECK(error_from(read_back) == Containing{"tile (38,0) does not fit the array"});
  }
  SUBCASE("tiles out of order") {
    std::swap(snapshot.tiles.front(), snapshot.tiles.back());
    CHECK(error_from(read_back) == Containing{"not in order"});
  }
  SUBCASE("another version") {
    snapshot.version = 2;
    CHECK(error_from(read_back) == Containing{"version 1"});
  }
}

TEST_CASE("a core's status reads as the Linux driver words it") {
  CHECK(status::core_status_text(0x201) == "enabled, east_lock_stall");
  CHECK(status::core_status_text(0x1001) == "enabled, stream_stall_ms0");
  CHECK(status::core_status_text(0x100000) == "disabled, core_done");
}

TEST_CASE("the aie report has every label of a VCK190's, at the same indent") {
  const std::optional<std::string> sample = data_path("xbutil-samples/aie-vck190-2023.1.txt");
  if (!sample) return;
  DiagnosisRig rig(starving_filter("vck190", tile_at(6, 1)));
  const std::string ours = printed(aie_report(snapshot_of(rig.run(1000)), rig.context, {}));
  const std::string theirs = read_file(*sample);
  const std::string tiles = theirs.substr(theirs.find("Core [ 0]"));
  for (const std::string_view line : split(tiles, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos) CHECK(ours == Containing{"\n" + std::string(line.substr(0, colon + 1))});
  }
}

TEST_CASE("the aie report follows a graph from running to its end, and shows its errors") {
  DiagnosisRig rig(starving_filter("vck190", tile_at(6, 1)).fault(10, tile_at(6, 1), "DM_ECC_ERROR_2BIT"));
  const std::string running = dump_json(report_json(aie_report(snapshot_of(rig.run(1000)), rig.context, {})));
  CHECK(running == Containing{R"("name":"demo","status":"running","tile":[{"column":"6","row":"1","name":"fir")"});
  CHECK(running == Containing{R"("status":"enabled, east_lock_stall")"});
  CHECK(running == Containing{R"({"name":"0","value":"acquired_for_write"})"});
  CHECK(running ==
        Containing{R"("errors":[{"module":"memory","error":[{"name":"ecc","value":"DM_ECC_ERROR_2BIT"}]}])"});
  CHECK(aie_report(snapshot_of(rig.run()), rig.context, {}).graphs.front().status == "end");
}

TEST_CASE("xbutil's JSON has none of our keys") {
  DiagnosisRig rig(starving_filter("vek280", tile_at(6, 3)));
  const ArraySnapshot snapshot = snapshot_of(rig.run(1000));
  const std::string json = dump_json(xbutil_json(aie_report(snapshot, rig.context, {}))) +
                           dump_json(xbutil_json(aieshim_report(snapshot, rig.context, {})));
  for (const std::string_view key : {"gated", "words_written", "refusal"}) CHECK(json.find(key) == std::string::npos);
  CHECK(json == Containing{R"("description":"Aie_Shim_Status")"});
}

TEST_CASE("aiemem and aieshim show the tiles in use, count the rest, and follow --tile") {
  DiagnosisRig rig(WorkloadBuilder("vek280", 4)
                       .gmio("in", 6)
                       .buffer("stage", tile_at(6, 1))
                       .kernel("fir", tile_at(6, 3), 5000)
                       .edge("in", "stage", 64)
                       .edge("stage", "fir", 64));
  const ArraySnapshot snapshot = snapshot_of(rig.run(100));
  const status::TileRowsReport memory = aiemem_report(snapshot, rig.context, {});
  CHECK(memory.tiles.size() == 2 * 38);
  CHECK(printed(memory) == Containing{"    Name                  : stage\n"});
  CHECK(printed(memory) == Containing{"75 tiles idle or gated"});
  const ReportOptions one{.tiles = {{{tile_at(6, 0), tile_at(6, 0)}}}};
  const status::TileRowsReport shim = aieshim_report(snapshot, rig.context, one);
  REQUIRE(shim.tiles.size() == 1);
  CHECK(shim.tiles.front().name == "in");
  CHECK(printed(shim) == Containing{"Channel Status        : running"});
}

TEST_CASE("the first generation has no memory tiles, and aiemem says so") {
  DiagnosisRig rig(starving_filter("vck190", tile_at(6, 1)));
  const status::TileRowsReport report = aiemem_report(snapshot_of(rig), rig.context, {});
  CHECK(printed(report) == Containing{"No memory tiles"});
  CHECK(dump_json(report_json(report)) == Containing{R"("tiles":[])"});
}

}  // namespace aieutil::testing
