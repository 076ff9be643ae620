#include "boards/xdna_node.hpp"

#include <algorithm>
#include <cstring>

#include "boards/error_nodes.hpp"

namespace aieutil::boards {
namespace {

constexpr std::size_t most_contexts = 1024;
constexpr std::size_t largest_array_status = 1 << 20;

abi::XdnaTileAccess tile_access(const HardwareContext& context, Tile tile, Offset offset, std::size_t bytes) {
  const std::optional<PartitionColumn> column = context.partition.locate(tile.column);
  if (!column) throw Error("tile {} is not in the columns of process {}", to_string(tile), context.pid);
  return {.pid = static_cast<std::uint64_t>(context.pid),
          .context = context.id,
          .column = column->value,
          .row = tile.row.value,
          .address = offset.value,
          .bytes = static_cast<std::uint32_t>(bytes)};
}

}  // namespace

template <typename Value>
std::size_t XdnaNode::query(abi::XdnaInfo info, std::span<Value> values, std::string_view what) const {
  abi::XdnaGetInfo request{
      .query = info, .bytes = static_cast<std::uint32_t>(values.size_bytes()), .buffer = user_pointer(values.data())};
  const SystemResult result = node_.file.call(abi::xdna_get_info, request);
  if (!result) throw system_error(fmt::format("amdxdna does not give {}", what), result.error);
  return std::min<std::size_t>(request.bytes, values.size_bytes());
}

std::vector<NamedClock> XdnaNode::clocks() const {
  std::array<abi::XdnaClock, 2> answer{};
  query<abi::XdnaClock>(abi::XdnaInfo::clocks, answer, "its clocks");
  std::vector<NamedClock> clocks;
  for (const abi::XdnaClock& clock : answer) {
    const std::string name(clock.name.begin(), std::ranges::find(clock.name, '\0'));
    if (clock.megahertz != 0) clocks.push_back({.name = name, .megahertz = clock.megahertz});
  }
  return clocks;
}

std::vector<HardwareContext> XdnaNode::contexts() const {
  std::vector<abi::XdnaContext> answer(most_contexts);
  answer.resize(query<abi::XdnaContext>(abi::XdnaInfo::contexts, answer, "its contexts") / sizeof(abi::XdnaContext));
  std::vector<HardwareContext> contexts;
  for (const abi::XdnaContext& context : answer) {
    if (context.columns == 0 || std::max(context.first_column, context.columns) >= Geometry::most_columns) continue;
    contexts.push_back({.pid = context.pid,
                        .id = context.id,
                        .partition = {.first = tile_at(context.first_column, 0).column,
                                      .width = static_cast<std::uint8_t>(context.columns)},
                        .submissions = context.submissions,
                        .completions = context.completions,
                        .errors = context.errors});
  }
  std::ranges::sort(contexts, {}, [](const HardwareContext& context) { return std::pair{context.pid, context.id}; });
  return contexts;
}

ArrayStatus XdnaNode::array_status(Geometry geometry) const {
  abi::XdnaGeometry shape{};
  query(abi::XdnaInfo::geometry, std::span<abi::XdnaGeometry>(&shape, 1), "its geometry");
  const std::size_t size = std::size_t{shape.columns} * shape.column_bytes;
  if (size > largest_array_status) throw Error("amdxdna reports an array status of {}", format_bytes(size));
  std::string bytes(size, '\0');
  abi::XdnaArrayStatus status{.buffer = user_pointer(bytes.data()), .bytes = static_cast<std::uint32_t>(size)};
  query(abi::XdnaInfo::array_status, std::span<abi::XdnaArrayStatus>(&status, 1), "the array's status");
  return {geometry, shape, status.columns, bytes};
}

std::optional<ErrorRecord> XdnaNode::last_error() const {
  abi::XdnaError last{};
  abi::XdnaGetArray request{
      .query = abi::XdnaArray::last_error, .element_bytes = sizeof last, .elements = 1, .buffer = user_pointer(&last)};
  const SystemResult result = node_.file.call(abi::xdna_get_array, request);
  if (!result) throw system_error("amdxdna does not give its last error", result.error);
  if (last.code == 0) return std::nullopt;
  ErrorRecord record = coded_record(last.code, last.microseconds, microseconds(1));
  record.platform = Platform::ryzen_ai;
  // These numbers are a context's errors, whose extra word is no tile.
  constexpr std::array<std::uint64_t, 2> command_errors{13, 14};
  if (std::ranges::count(command_errors, last.code & 0xFFFFU) == 0) {
    record.tile = tile_at(last.place & 0xFFU, last.place >> 8U & 0xFFU);
  }
  return record;
}

SystemResult XdnaNode::read_tile(const HardwareContext& context, Tile tile, Offset offset, std::span<char> bytes,
                                 bool is_memory) const {
  abi::XdnaTileAccess access = tile_access(context, tile, offset, bytes.size());
  access.is_memory = is_memory ? 1 : 0;
  std::string exchange(std::max(sizeof access, bytes.size()), '\0');
  std::memcpy(exchange.data(), &access, sizeof access);
  abi::XdnaGetArray request{.query = abi::XdnaArray::tile_read,
                            .element_bytes = static_cast<std::uint32_t>(exchange.size()),
                            .elements = 1,
                            .buffer = user_pointer(exchange.data())};
  const SystemResult result = node_.file.call(abi::xdna_get_array, request);
  if (result) exchange.copy(bytes.data(), bytes.size());
  return result;
}

SystemResult XdnaNode::write_tile(const HardwareContext& context, Tile tile, Offset offset, std::uint32_t value) const {
  const struct {
    abi::XdnaTileAccess access;
    std::uint32_t value;
  } exchange{.access = tile_access(context, tile, offset, sizeof value), .value = value};
  abi::XdnaSetState request{.state = abi::XdnaState::tile_write,
                            .bytes = sizeof exchange.access + sizeof value,
                            .buffer = user_pointer(&exchange)};
  return node_.file.call(abi::xdna_set_state, request);
}

}  // namespace aieutil::boards
