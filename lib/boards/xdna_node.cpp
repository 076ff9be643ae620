#include "boards/xdna_node.hpp"

#include <algorithm>
#include <cstring>

#include "boards/error_nodes.hpp"

namespace aieutil::boards {
namespace {

constexpr std::size_t most_contexts = 1024;
constexpr std::size_t largest_array_status = 1 << 20;
constexpr std::size_t largest_core_dump = 256 << 20;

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

HardwareContext context_from(const abi::XdnaContext& record) {
  const bool is_plausible = std::max(record.first_column, record.columns) < Geometry::most_columns;
  return {.pid = record.pid,
          .id = record.id,
          .partition = is_plausible ? Partition{.first = tile_at(record.first_column, 0).column,
                                                .width = static_cast<std::uint8_t>(record.columns)}
                                    : Partition{},
          .submissions = record.submissions,
          .completions = record.completions};
}

// A driver leaves 0 in what it does not fill in.
HardwareContext context_from(const abi::XdnaLongContext& record) {
  const auto if_set = [](auto value) { return value != 0 ? std::optional(value) : std::nullopt; };
  HardwareContext context = context_from(record.start);
  const std::string name(record.process_name.begin(), std::ranges::find(record.process_name, '\0'));
  if (!name.empty()) context.process_name = name;
  context.is_active = record.is_active != 0;
  context.priority = if_set(record.priority);
  context.gops = if_set(record.gops);
  context.fps = if_set(record.fps);
  context.latency = if_set(record.latency);
  context.heap_bytes = if_set(record.heap_bytes);
  return context;
}

}  // namespace

template <typename Value>
SystemResult XdnaNode::ask(abi::XdnaInfo info, std::span<Value> values) const {
  abi::XdnaGetInfo request{
      .query = info, .bytes = static_cast<std::uint32_t>(values.size_bytes()), .buffer = user_pointer(values.data())};
  return node_.file.call(abi::xdna_get_info, request);
}

template <typename Value>
void XdnaNode::query(abi::XdnaInfo info, std::span<Value> values, std::string_view what) const {
  const SystemResult result = ask(info, values);
  if (!result) throw system_error(fmt::format("amdxdna does not give {}", what), result.error);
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

std::vector<HardwareContext> XdnaNode::short_contexts() const {
  std::vector<abi::XdnaContext> records(most_contexts);
  query<abi::XdnaContext>(abi::XdnaInfo::contexts, records, "its contexts");
  std::vector<HardwareContext> contexts;
  for (const abi::XdnaContext& record : records) {
    if (record.columns != 0) contexts.push_back(context_from(record));
  }
  return contexts;
}

std::optional<std::vector<HardwareContext>> XdnaNode::long_contexts() {
  if (!has_long_contexts_) return std::nullopt;
  std::string bytes(most_contexts * sizeof(abi::XdnaLongContext), '\0');
  abi::XdnaGetArray request{.query = abi::XdnaArray::contexts,
                            .element_bytes = sizeof(abi::XdnaLongContext),
                            .elements = most_contexts,
                            .buffer = user_pointer(bytes.data())};
  const SystemResult result = node_.file.call(abi::xdna_get_array, request);
  has_long_contexts_ = !is_not_offered(result);
  if (!has_long_contexts_) return std::nullopt;
  if (!result) throw system_error("amdxdna does not give its contexts", result.error);
  const std::size_t stride = std::min<std::size_t>(request.element_bytes, sizeof(abi::XdnaLongContext));
  std::vector<HardwareContext> contexts;
  for (std::size_t index = 0; index < std::min<std::size_t>(request.elements, most_contexts); ++index) {
    abi::XdnaLongContext record{};
    std::memcpy(&record, &bytes[index * stride], stride);
    contexts.push_back(context_from(record));
  }
  return contexts;
}

std::vector<HardwareContext> XdnaNode::contexts() {
  std::optional<std::vector<HardwareContext>> in_full = long_contexts();
  std::vector<HardwareContext> contexts = in_full ? std::move(*in_full) : short_contexts();
  std::erase_if(contexts, [](const HardwareContext& context) { return context.partition.width == 0; });
  std::ranges::sort(contexts, {}, [](const HardwareContext& context) { return std::pair{context.pid, context.id}; });
  return contexts;
}

std::vector<std::uint32_t> XdnaNode::column_loads() const {
  // Power and temperature come first. The query fails without the kernel's AMD PMF driver.
  std::vector<abi::XdnaSensor> sensors(Geometry::most_columns);
  if (version() < abi::xdna_with_sensors || !ask<abi::XdnaSensor>(abi::XdnaInfo::sensors, sensors)) return {};
  std::vector<std::uint32_t> loads;
  for (const abi::XdnaSensor& sensor : sensors) {
    if (sensor.kind == abi::xdna_column_load) loads.push_back(sensor.value);
  }
  return loads;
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

std::optional<std::vector<ErrorRecord>> XdnaNode::errors() {
  if (!has_last_error_) return std::nullopt;
  abi::XdnaError last{};
  abi::XdnaGetArray request{
      .query = abi::XdnaArray::last_error, .element_bytes = sizeof last, .elements = 1, .buffer = user_pointer(&last)};
  const SystemResult result = node_.file.call(abi::xdna_get_array, request);
  has_last_error_ = !is_not_offered(result);
  if (!has_last_error_) return std::nullopt;
  if (!result) throw system_error("amdxdna does not give its last error", result.error);
  if (last.code == 0) return std::vector<ErrorRecord>{};
  ErrorRecord record = coded_record(last.code, last.microseconds, microseconds(1));
  record.platform = Platform::ryzen_ai;
  // These numbers are a context's errors, whose extra word is no tile.
  constexpr std::array<std::uint64_t, 2> command_errors{13, 14};
  if (std::ranges::count(command_errors, last.code & 0xFFFFU) == 0) {
    record.tile = tile_at(last.place & 0xFFU, last.place >> 8U & 0xFFU);
  }
  return std::vector{record};
}

std::optional<bool> XdnaNode::dumps_at_timeout() const {
  abi::XdnaSwitch setting{};
  if (version() < abi::xdna_with_timeout_dumps ||
      !ask(abi::XdnaInfo::timeout_dumps, std::span<abi::XdnaSwitch>(&setting, 1)))
    return std::nullopt;
  return setting.is_on != 0;
}

SystemResult XdnaNode::set_dumps_at_timeout(bool on) const {
  abi::XdnaSwitch setting{.is_on = on};
  abi::XdnaSetState request{
      .state = abi::XdnaState::timeout_dumps, .bytes = sizeof setting, .buffer = user_pointer(&setting)};
  return node_.file.call(abi::xdna_set_state, request);
}

std::string XdnaNode::core_dump(const HardwareContext& context) const {
  const abi::XdnaDumpRequest whose{.pid = static_cast<std::uint64_t>(context.pid), .context = context.id};
  std::string bytes;
  abi::XdnaGetArray request{.query = abi::XdnaArray::core_dump, .element_bytes = sizeof whose, .elements = 1};
  const auto ask_for_dump = [&] {
    bytes.assign(request.element_bytes, '\0');
    std::memcpy(bytes.data(), &whose, sizeof whose);
    request.buffer = user_pointer(bytes.data());
    return node_.file.call(abi::xdna_get_array, request);
  };
  // The first answer is the size.
  SystemResult result = ask_for_dump();
  if (result.error == ENOSPC && request.element_bytes > sizeof whose && request.element_bytes <= largest_core_dump)
    result = ask_for_dump();
  if (!result) throw system_error("amdxdna does not give its core dump", result.error);
  return bytes;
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
