// Errors from sysfs, read through --sysroot.
#include <algorithm>
#include <cstring>

#include "base/json.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "errors/report_of.hpp"

namespace aieutil::testing {
namespace {

constexpr const char* zocl_node = "sys/class/drm/renderD128/device/errors";
constexpr const char* xocl_node = "sys/bus/pci/devices/0000:17:00.1/xocl_errors";
constexpr const char* core_access = "2211958751238 1667916688683323200\n";

std::string xocl_bytes(std::size_t stride, std::int32_t count,
                       const std::vector<std::array<std::uint64_t, 3>>& records) {
  std::string bytes(8 + 32 * stride, '\0');
  std::memcpy(bytes.data(), &count, sizeof count);
  for (std::size_t index = 0; index < records.size(); ++index)
    std::memcpy(&bytes[8 + index * stride], &records[index], 24);
  return bytes;
}

Lines entries_of(const JsonField& list) {
  Lines entries;
  if (!list.is_list()) return entries;
  for (const JsonField& entry : list.elements()) entries.push_back(entry.dump());
  std::ranges::sort(entries);
  return entries;
}

/// The numbers of the events that the kernel's names stand for, in a tile of the board.
std::vector<unsigned> ids_of_names(std::string_view board, Tile tile, std::string_view label, std::string_view names) {
  const ScratchFolder root;
  root.write(fmt::format("sys/class/aie/aiepart_0_50/{}_{}/error", tile.column.value, tile.row.value),
             fmt::format("{}: other: {}\n", label, names));
  const Geometry geometry = find_board(board)->geometry;
  root.write("sys/class/aie/aieaperture_0_50/hardware_info",
             fmt::format("generation: {}\ntotal_cols: {}\ntotal_rows: {}\nmemory_tile: start row: 1, num_rows: {}\n",
                         board == "vck190" ? "aie" : "aieml", geometry.columns, geometry.rows, geometry.memory_rows));
  std::vector<unsigned> ids;
  for (const errors::ErrorRow& row : report_of_tree(root).rows)
    ids.push_back(row.record.event.value_or(EventId{}).value);
  return ids;
}

}  // namespace

TEST_CASE("xbutil's JSON for each recorded case is ours, but for its order and its known faults") {
  const std::optional<std::string> cases = data_path("xbutil-errors");
  if (!cases) return;
  for (const std::string name :
       {"zocl-none", "zocl-one", "zocl-classes-out-of-order", "zocl-unknown-module", "xocl-same-class-twice"}) {
    CAPTURE(name);
    const bool is_xocl = name.starts_with("xocl");
    const ScratchFolder root;
    root.write(is_xocl ? xocl_node : zocl_node,
               read_file(fmt::format("{}/{}/{}", *cases, name, is_xocl ? "xocl_errors" : "errors")));
    const JsonField ours = parse_json(dump_json(xbutil_json(report_of_tree(root))), name);
    std::string recorded = read_file(fmt::format("{}/{}/report.json", *cases, name));
    // xbutil reads the firewall's seconds as nanoseconds.
    if (is_xocl) recorded.replace(recorded.find("Thu Jan  1 00:00:01 1970"), 24, "Tue Nov  8 14:11:28 2022");
    const Lines expected = entries_of(parse_json(recorded, name)["devices"].elements().at(0)["asynchronous_errors"]);
    const Lines actual = entries_of(ours);
    CHECK(std::ranges::includes(actual, expected));
    // It also drops a record that it cannot name, and all after it.
    CHECK(actual.size() == expected.size() + (name == "zocl-unknown-module" ? 2 : 0));
  }
}

TEST_CASE("zocl's records come oldest first, and a value without a name is shown") {
  const ScratchFolder root;
  root.write(zocl_node, fmt::format("{} 1667916790000000000\n{}{}{:20}\n", 0x0000090C0E0B0063, core_access,
                                    0x0000030102030001, 5));
  const errors::ErrorReport report = report_of_tree(root);
  CHECK(summary_of(report) == Lines{"- - FIREWALL_TRIP", "- - AIE_ACCESS", "- - UNKNOWN(99)"});
  CHECK(text_of(report) ==
        Containing{"UNKNOWN(9)          UNKNOWN(12)         UNKNOWN(11)         UNKNOWN(14)         UNKNOWN(99)"});
}

TEST_CASE("xocl's node is read in both sizes, with seconds where the value is small") {
  for (const std::size_t stride : {24U, 32U}) {
    const ScratchFolder root;
    root.write(xocl_node, xocl_bytes(stride, 3,
                                     {{14, 0, 7},
                                      {0x0000030103010001, 1'667'916'689, 0},
                                      {0x0000020303040006, 1'667'916'688'683'323'200, 4242},
                                      {1, 1, 1}}));
    const errors::ErrorReport report = report_of_tree(root);
    REQUIRE(summary_of(report) == Lines{"- - AIE_ACCESS", "- - FIREWALL_TRIP", "- - KDS_EXEC"});
    CHECK(report.rows[0].record.pid == 4242);
    CHECK(report.rows[1].record.wall_time == Nanoseconds{1'667'916'689'000'000'000});
    CHECK(report.rows[2].record.wall_time == std::nullopt);
  }
}

TEST_CASE("a node that cannot be understood is a failure, not an absence of errors") {
  for (const auto& [path, bytes, problem] : std::vector<std::array<std::string, 3>>{
           {zocl_node, "\nnot a number\n", "errors: line 2: expected an error code and a time, found 'not a number'"},
           {xocl_node, std::string(775, '\0'), "expected 776 or 1032 bytes, found 775"},
           {xocl_node, xocl_bytes(24, 33, {}), "claims 33 errors"},
           {xocl_node, "00, Error: Device errors not found", "no error store"},
           {std::string(zocl_node) + "/inside", "", "Is a directory"}}) {
    const ScratchFolder root;
    root.write(path, bytes);
    const std::string message = error_from([&root] { (void)report_of_tree(root); });
    CHECK(message == Containing{"no source of errors could be read"});
    CHECK(message == Containing{problem});
  }
}

TEST_CASE("an empty zocl node alone is not taken for proof that there are no errors") {
  const ScratchFolder root;
  root.write(zocl_node, "");
  CHECK(text_of(report_of_tree(root)) == Containing{"from XRT 2024.2 none"});
  root.write("dev/kmsg", "");
  CHECK(text_of(report_of_tree(root)) == "Asynchronous Errors\n  No errors in: kernel log, zocl.\n");
}

TEST_CASE("what can be read of a damaged node is shown, with the damage") {
  const ScratchFolder root;
  root.write(zocl_node, std::string(core_access) + "22119\n");
  const errors::ErrorReport report = report_of_tree(root);
  CHECK(report.rows.size() == 1);
  CHECK(dump_json(sources_json(report)) == Containing{"line 2: expected"});
  CHECK(text_of(report) == Containing{"Could not read all of 'zocl'"});
}

TEST_CASE("every name that the kernel gives an error leads to its number") {
  using Ids = std::vector<unsigned>;
  CHECK(ids_of_names(
            "vck190", tile_at(5, 1), "core",
            "tlast_in_wss_words_0-2|pm_reg_access_failure|stream_packet_parity_error|control_packet_error|"
            "axi-mm_slave_error|instruction_decompression_error|dm_address_out_of_range|pm_ecc_error_scrub_2-bit|"
            "pm_ecc_error_2-bit|pm_address_out_of_range|dm_access_to_unavailable|lock_access_to_unavailable") ==
        Ids{54, 55, 56, 57, 58, 59, 60, 62, 64, 65, 66, 67});
  CHECK(ids_of_names("vck190", tile_at(5, 1), "memory",
                     "dm_ecc_error_scrub_2-bit|dm_ecc_error_2-bit|dm_parity_error_bank_7|dma_mm2s_1_error") ==
        Ids{88, 90, 96, 100});
  CHECK(ids_of_names("vck190", tile_at(6, 0), "pl",
                     "axi-mm_slave_tile_error|control_packet_error|axi-mm_decode_nsu_error|axi-mm_slave_nsu_error|"
                     "axi-mm_unsupported_traffic|axi-mm_unsecure_access_in_secure_mode|axi-mm_byte_strobe_error|dma_"
                     "s2mm_0_error") == Ids{62, 63, 64, 65, 66, 67, 68, 69});
  CHECK(ids_of_names(
            "vek280", tile_at(5, 3), "core",
            "stream_pkt_parity_error|decompression_underflow|stream_switch_port_parity_error|processor_bus_error") ==
        Ids{56, 70, 71, 72});
  CHECK(ids_of_names("vek280", tile_at(6, 0), "pl",
                     "control_pkt_error|stream_switch_port_parity_error|dma_mm2s_error") == Ids{65, 66, 73});
  CHECK(ids_of_names("vek280", tile_at(5, 2), "any_label",
                     "dm_ecc_error_2-bit|dma_s2mm_error|stream_switch_port_parity_error|stream_pkt_parity_error|"
                     "control_pkt_error|axi_mm_slave_error|lock_error") == Ids{132, 133, 135, 136, 137, 138, 139});
}

TEST_CASE("the sources of a saved tree are joined where they must be one error, and only there") {
  const ScratchFolder root;
  root.write(zocl_node, core_access);
  root.write("sys/class/aie/aiepart_0_50/error", "24_1: \n25_1: core: access\n26_1: memory: dma|ecc\n");
  root.write("sys/class/aie/aiepart_0_50/25_1/error", "core: access: dm_address_out_of_range\n");
  const std::string joined = "(25,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS";
  Lines expected{joined, "(26,1) - AIE_DMA", "(26,1) - AIE_ECC"};
  SUBCASE("zocl dates the only tile error of its kind") {}
  SUBCASE("of two such, it could be either") {
    root.write("sys/class/aie/aiepart_0_50/27_1/error", "core: access: dm_access_to_unavailable\n");
    expected.insert(expected.begin(), "- - AIE_ACCESS");
    expected.insert(expected.begin() + 2, "(27,1) DM_ACCESS_TO_UNAVAILABLE AIE_ACCESS");
  }
  SUBCASE("the log has it at the same time") {
    root.write("dev/kmsg", "3,9,18471397,-;aie aie0: Asserted tile error event 60 at col 25 row 1\n");
    root.write("proc/stat", "cpu 1 2 3\nbtime 1667916670\n");
  }
  SUBCASE("the log has one like it an hour earlier") {
    root.write("dev/kmsg", "3,9,18471397,-;aie aie0: Asserted tile error event 60 at col 25 row 1\n");
    root.write("proc/stat", "btime 1667913070\n");
    expected.insert(expected.begin() + 1, "- - AIE_ACCESS");
  }
  const errors::ErrorReport report = report_of_tree(root);
  CHECK(summary_of(report) == expected);
  CHECK(dump_json(report_json(report)) == Containing{R"("epoch":"1667916688683323200")"});
}

}  // namespace aieutil::testing
