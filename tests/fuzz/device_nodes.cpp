// All that is read from sysfs and from amdxdna. The input is given to each parser, and their errors are merged.
#include <cstring>

#include "boards/array_status.hpp"
#include "boards/busy_time.hpp"
#include "boards/discovery.hpp"
#include "boards/error_nodes.hpp"
#include "boards/versal_sysfs.hpp"
#include "boards/zocl_movers.hpp"
#include "error_rendering.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const std::string bytes = source->head(source->size());
    (void)boards::bdf_matches(bytes, "0000:c5:00.1");
    (void)boards::parse_fdinfo(bytes);
    for (const boards::XclbinSlot& slot : boards::parse_slots(bytes)) (void)boards::parse_uuid(slot.uuid);
    for (const auto& geometry : {boards::parse_hardware_info(bytes), boards::geometry_in_metadata(bytes)}) {
      if (geometry && !geometry->is_plausible()) std::abort();
    }

    ErrorLog log{.sources = {{.name = "log"}}};
    std::string xocl = bytes.substr(0, 200);
    xocl.resize(bytes.size() % 2 == 0 ? 776 : 1032);
    boards::add_source(log, "xocl", boards::parse_xocl_errors(bytes.size() > 700 ? bytes : xocl));
    boards::add_source(log, "zocl", boards::parse_zocl_errors(bytes));
    boards::add_source(log, "tile", boards::parse_tile_errors(tile_at(5, bytes.size() % 4), bytes));
    boards::add_source(log, "partition", boards::parse_partition_errors(bytes));
    testing::render_errors(log, {});

    try {
      (void)boards::movers_in(bytes, 0);
    } catch (const Error&) {
      // Most inputs are no such list, and the parser below is still to have its turn.
    }

    boards::abi::XdnaGeometry shape{};
    if (bytes.size() < sizeof shape) return;
    std::memcpy(&shape, bytes.data(), sizeof shape);
    (void)boards::ArrayStatus(find_board("npu2")->geometry, shape, shape.major, bytes).errors();
  });
}
