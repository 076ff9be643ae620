#include "formats/design/driver_config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/design/packed_json.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

/// A Ryzen AI design may count only the columns that it can use, so there it may be narrower than the array.
bool runs_on(Geometry compiled, const Geometry& board) {
  if (compiled.platform == Platform::ryzen_ai) compiled.columns = std::max(compiled.columns, board.columns);
  return compiled == board;
}

}  // namespace

Geometry read_geometry(const JsonField& config, std::optional<Geometry> board) {
  const unsigned hw_gen = small_number(config["hw_gen"]);
  const Family* known = find_family(hw_gen);
  if (known == nullptr) config["hw_gen"].fail(unsupported_family(hw_gen));
  // Files name the memory-tile rows in two ways, but all say where the core rows start.
  const unsigned first_core_row = small_number(config["aie_tile_row_start"]);
  const Geometry geometry{.generation = known->generation,
                          .platform = known->platform,
                          .columns = small_number(config["num_columns"]),
                          .rows = small_number(config["num_rows"]),
                          .memory_rows = static_cast<std::uint8_t>(first_core_row - 1)};
  geometry.validate(config);
  if (board && !runs_on(geometry, *board)) {
    config.fail(
        fmt::format("the design was compiled for {}, not for {}", describe_array(geometry), describe_array(*board)));
  }
  return board.value_or(geometry);
}

Partition read_partition(const JsonField& config, const Geometry& geometry) {
  const std::vector<JsonField> starts = items(config, "partition_overlay_start_cols");
  const std::uint8_t first = starts.empty() ? 0 : small_number(starts.front(), geometry.columns - 1U);
  const auto room = static_cast<std::uint8_t>(geometry.columns - first);
  const std::optional<JsonField> width = member(config, "partition_num_cols");
  const std::uint8_t stated = width ? small_number(*width, room) : 0;
  return {.first = ArrayColumn{first}, .width = stated == 0 ? room : stated};
}

}  // namespace aieutil::design
