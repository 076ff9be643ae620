#include "boards/fake/fake_ryzen.hpp"

#include <algorithm>

#include "arch/dma.hpp"
#include "arch/module_registers.hpp"

namespace aieutil::testing {
namespace {

struct StatusShape {
  std::uint16_t rows, first_row, channels, locks, event_words;
};
/// By `TileKind`.
constexpr std::array<StatusShape, 3> status_shapes{{{4, 2, 2, 16, 4}, {1, 1, 6, 64, 6}, {1, 0, 2, 16, 4}}};
constexpr std::size_t status_column_bytes = 4 * (16 + 32 + 16 + 16) + (48 + 24 + 64) + (16 + 16 + 16);

}  // namespace

class FakeRyzen::Node final : public FakeFile {
 public:
  explicit Node(FakeRyzen& laptop) : laptop_(laptop) {}

  SystemResult ioctl(std::uint32_t request, UserMemory argument) override {
    const XdnaRelease release = laptop_.release_;
    if (request == 0xC0406400 && release.is_legacy) return tell_drm_version(argument, "amdxdna_accel_driver", 1, 0);
    if (request == 0xC0406400) return tell_drm_version(argument, "amdxdna_accel_driver", 0, release.minor);
    if (request == 0xC0106447) return laptop_.get_info(argument);
    if (request == 0xC018644A && release.minor >= 1) return laptop_.get_array(argument);
    if (request == 0xC018644A && release.is_legacy) return failure(EINVAL);
    if (request == 0xC0106448 && release.minor >= 13 && argument.get(0) == 7) {
      if (laptop_.kernel.facts.is_root != true) return failure(EACCES);
      return laptop_.access_tile(argument.pointer(8), argument.get(4), true);
    }
    if (request == 0xC0106448 && release.minor >= 16 && argument.get(0) == 9)
      return laptop_.set_dumps(argument.pointer(8));
    laptop_.kernel.violations.push_back(fmt::format("ioctl {:#x} was tried on a driver without it", request));
    return failure(EINVAL);
  }

 private:
  FakeRyzen& laptop_;
};

FakeRyzen::FakeRyzen(XdnaRelease release, std::unique_ptr<sim::Simulator> design)
    : release_(release), silicon_(std::move(design)), geometry_(*silicon_->info().geometry) {
  contexts.push_back({.pid = 4242, .id = 1, .partition = silicon_->loaded_design()->partition});
  const bool phoenix = geometry_.generation == Generation::aie_ml;
  const std::string folder = "/sys/class/accel/accel0/device";
  kernel.add_link(folder, "../../../0000:c5:00.1");
  kernel.add_text(folder + "/vendor", "0x1022\n");
  kernel.add_text(folder + "/device", phoenix ? "0x1502\n" : "0x17f0\n");
  kernel.add_text(folder + "/vbnv", phoenix ? "RyzenAI-npu1\n" : "RyzenAI-npu4\n");
  kernel.add_text(folder + "/fw_version", "1.0.0.63\n");
  kernel.add_device("/dev/accel/accel0", [this] { return std::make_shared<Node>(*this); });
  kernel.add_text(folder + "/power/runtime_suspended_time",
                  [this] { return fmt::format("{}\n", milliseconds_suspended_); });
  kernel.on_time = [this](Nanoseconds duration) {
    if (graph_runs) silicon_->wait(duration);
  };
}

void FakeRyzen::time_out(std::unique_ptr<sim::Simulator> design) {
  if (dumps_at_timeout) kept_dump_ = core_dump();
  for (Context& context : contexts) context.completions = context.submissions;
  remake(std::move(design));
  graph_runs = false;
}

void FakeRyzen::power_down(std::unique_ptr<sim::Simulator> design) {
  milliseconds_suspended_ += 1000;
  time_out(std::move(design));
  kept_dump_.clear();
}

std::string FakeRyzen::core_dump() {
  // Counters, events, DMA, locks, core and switch, of all three kinds of tile.
  constexpr auto register_ranges = std::to_array<std::pair<std::uint32_t, std::uint32_t>>({{0x11000, 0x100},
                                                                                           {0x14000, 0x600},
                                                                                           {0x1D000, 0x1000},
                                                                                           {0x1F000, 0x100},
                                                                                           {0x30E00, 0x800},
                                                                                           {0x32000, 0x10},
                                                                                           {0x34000, 0x600},
                                                                                           {0x3F000, 0x1000},
                                                                                           {0x91000, 0x100},
                                                                                           {0x94000, 0x600},
                                                                                           {0xA0000, 0x800},
                                                                                           {0xB0000, 0x1000},
                                                                                           {0xC0000, 0x400}});
  std::string dump(std::size_t{dumped_columns} * geometry_.rows << 20U, '\0');
  const DeviceStep step(*silicon_);
  for (unsigned place = 0; place < dumped_columns * geometry_.rows; ++place) {
    const Tile tile = tile_at(place / geometry_.rows, place % geometry_.rows);
    if (silicon_->is_gated(tile)) continue;
    for (const auto& [first, bytes] : register_ranges) {
      for (std::uint32_t offset = first; offset < first + bytes; offset += 4) {
        const std::uint32_t value = silicon_->read(tile, Offset{offset});
        std::memcpy(&dump[(std::size_t{place} << 20U) + offset], &value, sizeof value);
      }
    }
  }
  return dump;
}

SystemResult FakeRyzen::set_dumps(UserMemory setting) {
  if (kernel.facts.is_root != true) return failure(EACCES);
  if (setting.get<std::uint64_t>(0) > 1) return failure(EINVAL);
  dumps_at_timeout = setting.get(0) == 1;
  if (!dumps_at_timeout) kept_dump_.clear();
  return {};
}

SystemResult FakeRyzen::put_core_dump(UserMemory argument) {
  const UserMemory buffer = argument.pointer(16);
  if (argument.get(4) < 16 || buffer.get(12) != 0) return failure(EINVAL);
  const auto is_meant = [&](const Context& live) {
    return live.pid == buffer.get<std::int64_t>(0) && live.id == buffer.get(8);
  };
  if (std::ranges::none_of(contexts, is_meant)) return failure(ENOENT);
  if (const std::uint32_t size = dumped_columns * geometry_.rows << 20U; argument.get(4) < size) {
    argument.put(4, size);
    return failure(ENOSPC);
  }
  const std::string dump = kept_dump_.empty() ? core_dump() : std::exchange(kept_dump_, {});
  dump.copy(buffer.bytes(), dump.size());
  return {};
}

void FakeRyzen::put_context(UserMemory record, const Context& context) const {
  record.put(0, context.id);
  record.put(4, context.partition.first.value);
  record.put(8, context.partition.width);
  record.put<std::int64_t>(16, context.pid);
  record.put<std::uint64_t>(24, context.submissions);
  record.put<std::uint64_t>(32, context.completions);
}

// The power comes first.
SystemResult FakeRyzen::put_sensors(UserMemory argument) const {
  if (column_loads.empty()) return failure(EOPNOTSUPP);
  argument.pointer(8).put(64, 1500);
  for (std::size_t column = 0; column < column_loads.size(); ++column) {
    argument.pointer(8).put(168 * (column + 1) + 64, column_loads[column]);
    argument.pointer(8).put<std::uint8_t>(168 * (column + 1) + 161, 1);
  }
  argument.put(4, static_cast<std::uint32_t>(168 * (column_loads.size() + 1)));
  return {};
}

void FakeRyzen::inject(Tile tile, std::string_view event) {
  const ErrorRecord error = silicon_->inject(tile, event);
  const std::size_t module = error.module == Module::interface ? 2 : error.module == Module::core ? 1 : 0;
  const auto category = static_cast<std::size_t>(*error.category);
  const auto log = [&](const std::string& text) { kernel.log("amdxdna 0000:c5:00.1: [drm] *ERROR* " + text); };
  if (release_.is_staging) {
    constexpr std::array categories{"Saturation",  "FP",  "Stream", "Access", "Bus",
                                    "Instruction", "ECC", "Lock",   "DMA",    "Mem parity"};
    const std::string function = "amdxdna_aie_backtrack_and_cache: ";
    log(function + "AIE error:");
    log(function + fmt::format("\tTile location (Row, Column): ({}, {})", tile.row.value, tile.column.value));
    log(function + fmt::format("\tModule: {}", std::array{"Memory", "Core", "Shim"}.at(module)));
    log(function + fmt::format("\tCategory: {}", categories.at(category)));
    log(function + fmt::format("\tEvent (ID): {} ({})", event, error.event->value));
  } else {
    log(fmt::format("aie2_error_backtrack: Row: {}, Col: {}, module {}, event ID {}, category {}", tile.row.value,
                    tile.column.value, module, error.event->value, category));
  }
  last_error_ = {0x0000020003040003 + (std::array<std::uint64_t, 3>{4, 3, 7}.at(module) << 32U) + category,
                 static_cast<std::uint64_t>((FakeKernel::booted_at + *kernel.uptime()).value / 1000),
                 std::uint64_t{tile.row.value} << 8U | tile.column.value};
}

SystemResult FakeRyzen::get_info(UserMemory argument) {
  const UserMemory buffer = argument.pointer(8);
  switch (argument.get(0)) {
    case 0: return put_status(buffer);
    case 1: put_geometry(buffer); return {};
    case 3:
      std::strcpy(buffer.bytes(), "MP-NPU Clock");
      buffer.put(16, 600);
      std::strcpy(buffer.bytes() + 24, "H Clock");
      buffer.put(40, static_cast<std::uint32_t>(silicon_->clock()->rate.value));
      return {};
    case 4: return put_sensors(argument);
    case 5: {
      const auto filled = static_cast<std::uint32_t>(64 * contexts.size());
      if (argument.get(4) < filled) return failure(EINVAL);
      for (std::size_t index = 0; index < contexts.size(); ++index)
        put_context({buffer.address + 64 * index}, contexts[index]);
      argument.put(4, release_.is_legacy ? filled : argument.get(4) - filled);
      return {};
    }
    case 15:
      if (release_.minor < 16) return failure(EOPNOTSUPP);
      buffer.put<std::uint64_t>(0, dumps_at_timeout ? 1 : 0);
      return {};
    default: return failure(EOPNOTSUPP);
  }
}

SystemResult FakeRyzen::get_array(UserMemory argument) {
  if (argument.get(12) != 0 || argument.get(8) > (argument.get(0) == 0 ? 1024 : 1)) return failure(EINVAL);
  if (argument.get(0) == 0) {
    // Only staging's record goes on to the process's name.
    const std::uint32_t size = std::min(argument.get(4), release_.is_staging ? 160U : 144U);
    for (std::size_t index = 0; index < contexts.size(); ++index) {
      const UserMemory record{argument.pointer(16).address + size * index};
      put_context(record, contexts[index]);
      record.put<std::uint64_t>(64, 0x200);
      record.put(88, 1);
      if (size == 160) std::strcpy(record.bytes() + 144, "host.exe");
    }
    argument.put(4, size);
    argument.put(8, static_cast<std::uint32_t>(contexts.size()));
    return {};
  }
  if (argument.get(0) == 2 && release_.minor >= 2) {
    std::memcpy(argument.pointer(16).bytes(), last_error_.data(), std::min<std::size_t>(argument.get(4), 24));
    return {};
  }
  if (argument.get(0) == 5 && release_.minor >= 11) return put_core_dump(argument);
  if (argument.get(0) == 9 && release_.minor >= 13) return access_tile(argument.pointer(16), argument.get(4), false);
  if (release_.is_legacy) return failure(EOPNOTSUPP);
  kernel.violations.push_back(fmt::format("query {} was tried on a driver without it", argument.get(0)));
  return failure(EOPNOTSUPP);
}

SystemResult FakeRyzen::access_tile(UserMemory request, std::size_t room, bool writes) {
  if (geometry_.generation == Generation::aie_ml) {
    kernel.violations.emplace_back("tile access was tried on Phoenix");
    return failure(EOPNOTSUPP);
  }
  if (tile_error != 0) return failure(tile_error);
  const auto context = std::ranges::find_if(contexts, [&](const Context& live) {
    return live.pid == request.get<std::int64_t>(0) && live.id == request.get(8);
  });
  if (context == contexts.end()) return failure(release_.is_legacy ? EINVAL : ENOENT);
  if (!same_user && kernel.facts.is_root != true) return failure(EPERM);
  const std::size_t bytes = request.get(24);
  const std::uint32_t type_and_padding = request.get(28);
  if (request.get(12) >= context->partition.width || request.get(16) >= geometry_.rows || type_and_padding > 1 ||
      (type_and_padding == 0 && bytes != 4)) {
    return failure(EINVAL);
  }
  if (room < (writes ? 32 + bytes : std::max<std::size_t>(32, bytes))) return failure(ENOSPC);
  const Tile tile = tile_at(context->partition.first.value + request.get(12), request.get(16));
  const Offset offset{request.get(20)};
  if (silicon_->is_gated(tile)) {
    // The firmware powers every tile of a context; the simulator has only those that the design uses.
    if (!writes) std::memset(request.bytes(), 0, bytes);
    return {};
  }
  const DeviceStep step(*silicon_);
  if (writes) {
    silicon_->write(tile, offset, request.get(32));
  } else if (type_and_padding == 1) {
    silicon_->read_memory(tile, offset, {request.bytes(), bytes});
  } else {
    request.put(0, silicon_->read(tile, offset));
  }
  return {};
}

void FakeRyzen::put_geometry(UserMemory buffer) const {
  buffer.put(0, status_column_bytes);
  buffer.put<std::uint16_t>(4, geometry_.columns);
  buffer.put<std::uint16_t>(6, geometry_.rows);
  for (std::size_t kind = 0; kind < status_shapes.size(); ++kind)
    buffer.put<StatusShape>(16 + 16 * kind, status_shapes.at(kind));
}

std::string FakeRyzen::tile_status(Tile tile) {
  const TileKind kind = geometry_.kind_of(tile);
  const StatusShape& shape = status_shapes.at(static_cast<std::size_t>(kind));
  const DmaRegisters& dma = dma_of(geometry_.generation, kind);
  const bool is_dark = silicon_->is_gated(tile);
  std::string status;
  const auto add = [&](Offset offset, std::size_t bytes = 4) {
    const std::uint32_t value = is_dark ? 0 : silicon_->read(tile, offset);
    status.append(reinterpret_cast<const char*>(&value), bytes);
  };
  const auto add_events = [&](Module module) {
    for (unsigned word = 0; word < shape.event_words; ++word)
      add(registers_of(geometry_.generation, module).event_status(word));
  };
  for (std::uint8_t channel = 0; channel < static_cast<std::uint8_t>(shape.channels); ++channel) {
    add(dma.status({DmaDirection::s2mm, channel}).offset);
    add(dma.status({DmaDirection::mm2s, channel}).offset);
  }
  add_events(switch_module_of(kind));
  if (kind == TileKind::core) {
    add_events(Module::memory);
    const CoreRegisters& core = core_registers_of(geometry_.generation);
    for (const Offset offset : {core.status, core.program_counter, core.stack_pointer, core.link_register}) add(offset);
  }
  for (unsigned lock = 0; lock < shape.locks; ++lock) add(dma.lock_value(lock).offset, 1);
  return status;
}

SystemResult FakeRyzen::put_status(UserMemory query) {
  const DeviceStep step(*silicon_);
  std::string status;
  std::uint32_t columns = 0;
  for (unsigned column = 0; column < geometry_.columns; ++column) {
    const auto uses_column = [&](const Context& context) {
      return context.partition.locate(tile_at(column, 0).column).has_value();
    };
    if (std::ranges::none_of(contexts, uses_column)) continue;
    columns |= 1U << column;
    for (const unsigned row : {2U, 3U, 4U, 5U, 1U, 0U}) status += tile_status(tile_at(column, row));
  }
  if (query.get(8) < geometry_.columns * status_column_bytes) return failure(EINVAL);
  status.copy(query.pointer(0).bytes(), status.size());
  query.put(12, columns);
  return {};
}

}  // namespace aieutil::testing
