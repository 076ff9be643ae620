#include "boards/fake/fake_versal.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "boards/fake/fake_zocl.hpp"

namespace aieutil::testing {
namespace {

constexpr unsigned lines_before_rate_limit = 10;

unsigned logged_module_number(Module module) {
  if (module == Module::interface) return 2;
  return module == Module::core ? 1 : 0;
}

std::string partition_folder(Partition columns) {
  return fmt::format("/sys/class/aie/aiepart_{}_{}", columns.first.value, columns.width);
}

}  // namespace

FakeVersal::FakeVersal(VersalRelease release, std::string_view board)
    : release_(release), geometry_(find_board(board)->geometry) {
  kernel.facts.release = release.kernel;
  kernel.add_text("/etc/xocl.txt", fmt::format("xilinx_{}_base\n", board));
  kernel.add_device("/dev/dri/renderD128", [this] { return std::make_shared<Zocl>(*this); });
  kernel.add_device("/dev/aie0", [this] { return std::make_shared<ArrayDriver>(*this); });
  const std::string zocl = "/sys/class/drm/renderD128/device/";
  kernel.add_text(zocl + "errors", [this] { return stored_error_; });
  kernel.add_text(zocl + "aie_metadata", [this] { return metadata_text(); });
  kernel.add_text(zocl + "debug_ip_layout", [this] {
    if (slots_.size() > 1) kernel.violations.emplace_back("debug_ip_layout was read with two slots");
    return slots_.empty() ? "" : slots_.begin()->second.debug_layout;
  });
  kernel.add_text(zocl + "xclbinid", [this] {
    std::string lines;
    for (const auto& [number, slot] : slots_)
      lines += slot.uuid.empty() ? "" : fmt::format("{} {}\n", number, slot.uuid);
    return lines;
  });
  if (release.zocl_minor >= 13) kernel.add_text(zocl + "dtbo_path", "");
  if (release.zocl_minor <= 15) kernel.add_text(zocl + "kds_skstat", "");
  const std::string aperture = fmt::format("/sys/class/aie/aieaperture_0_{}", geometry_.columns);
  kernel.add_folder(aperture);
  if (release.has_hardware_info) {
    kernel.add_text(
        aperture + "/hardware_info",
        fmt::format("generation: {}\ntotal_cols: {}\ntotal_rows: {}\nshim_tile: start row: 0, num_rows: 1\n"
                    "memory_tile: start row: 1, num_rows: {}\naie_tile: start row: {}, num_rows: 8\n",
                    std::array{"aie", "aieml", "invalid", "invalid"}.at(static_cast<std::size_t>(geometry_.generation)),
                    geometry_.columns, geometry_.rows, geometry_.memory_rows, geometry_.memory_rows + 1));
  }
  kernel.on_time = [this](Nanoseconds duration) {
    if (!graph_runs) clock_lead_ -= duration;
    for (auto& [number, slot] : slots_) {
      if (!slot.partition) continue;
      if (slot.partition.use_count() > 1 && slot.our_contexts == 0)
        kernel.violations.emplace_back("the partition was held through a sleep without a context");
      if (graph_runs) slot.partition->silicon().wait(duration);
      slot.partition->publish_buffers();
    }
    if (has_partition()) notice_errors();
  };
}

FakeVersal::Slot* FakeVersal::array_slot(std::optional<std::int64_t> handle) {
  if (handle && contexts_.contains(*handle)) return &slots_.at(contexts_.at(*handle));
  for (auto& [number, slot] : slots_) {
    if (slot.partition) return &slot;
  }
  return nullptr;
}

FakePartition& FakeVersal::partition(std::optional<std::int64_t> handle) {
  const Slot* slot = array_slot(handle);
  if (slot == nullptr || !slot->partition) throw Error("the board has no partition");
  return *slot->partition;
}

std::string FakeVersal::metadata_text() {
  std::string text;
  for (const auto& [number, slot] : slots_) {
    if (!text.empty() && !slot.metadata.empty())
      kernel.violations.emplace_back("aie_metadata was read with two slots, which overruns a kernel buffer");
    text += slot.metadata;
  }
  return text;
}

int FakeVersal::hand_out(Slot& slot) {
  if (slot.is_dying) kernel.violations.emplace_back("a descriptor of a dying file was taken");
  if (std::ranges::none_of(slots_, [](const auto& each) { return each.second.our_contexts != 0; }))
    kernel.violations.emplace_back("a descriptor was taken without a context to keep loads out");
  return kernel.install(slot.partition);
}

void FakeVersal::tear_down(Slot& slot, std::string_view cause, bool replays_handouts) {
  if (!slot.partition) return;
  if (slot.partition.use_count() > 1)
    kernel.violations.push_back(fmt::format("the partition was held during {}", cause));
  if (on_teardown) on_teardown(*slot.partition);
  if (replays_handouts) surplus_drops += slot.handouts;
  kernel.remove_tree(partition_folder(slot.columns));
  kernel.log("[drm] AIE Reset successfully finished.");
  slot.partition.reset();
  slot.handouts = 0;
  slot.is_dying = false;
  errors_.clear();
}

void FakeVersal::make_partition(Slot& slot, std::unique_ptr<sim::Simulator> design, Partition columns) {
  slot.metadata = design->loaded_design()->metadata;
  slot.columns = columns;
  clock_lead_ = design->uptime() - *kernel.uptime();
  const auto hertz = static_cast<std::uint64_t>(design->clock()->rate.value * 1e6);
  slot.partition = std::make_shared<FakePartition>(kernel, std::move(design));
  const std::string folder = partition_folder(columns);
  kernel.add_folder(folder);
  kernel.add_text(folder + "/current_freq", fmt::format("{}\n", hertz));
  kernel.add_text(folder + "/error", [this] { return errors_text(std::nullopt); });
  for (unsigned column = 0; column < columns.width; ++column) {
    for (unsigned row = 0; row < geometry_.rows; ++row) add_tile_nodes(slot, tile_at(column, row));
  }
  kernel.log("[drm] AIE create successfully finished.");
}

int FakeVersal::load_into(Slot& slot, std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin, bool forced) {
  if (slot.uuid == xclbin.uuid && !forced && !xclbin.is_array_only && !slot.was_reset) return 0;
  if (slot.our_contexts + slot.locks != 0) return ++refused_loads, EBUSY;
  for (auto& [number, other] : slots_) {
    // Before 2024.2 the array belongs to no slot in particular.
    if (&other == &slot || release_.zocl_minor < 18) tear_down(other, "a load", true);
  }
  slot.metadata.clear();
  slot.debug_layout = design && xclbin.has_logic ? debug_layout_of(*design) : "";
  if (xclbin.has_logic && !xclbin.keeps_logic) program_logic(design.get());
  if (design) make_partition(slot, std::move(design), xclbin.columns.value_or(geometry_.whole_array()));
  slot.uuid = xclbin.uuid;
  slot.was_reset = false;
  return 0;
}

int FakeVersal::load(std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin, bool forced) {
  const bool has_own_slot = xclbin.is_array_only && release_.zocl_minor >= 15;
  return load_into(slots_[has_own_slot ? 1 : 0], std::move(design), xclbin, forced);
}

void FakeVersal::begin_load(std::unique_ptr<sim::Simulator> design) {
  make_partition(slots_[0], std::move(design), geometry_.whole_array());
}

SystemResult FakeVersal::create_context(std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin) {
  unsigned number = xclbin.has_logic ? 0 : 1;
  while (number != 0 && slots_[number].unended_contexts != 0 && slots_[number].uuid != xclbin.uuid) ++number;
  Slot& slot = slots_[number];
  if (const int error = load_into(slot, std::move(design), xclbin, false)) return failure(error);
  ++slot.locks;
  ++slot.unended_contexts;
  contexts_[next_handle_] = number;
  return {.value = next_handle_++};
}

int FakeVersal::end_context(std::int64_t handle) {
  if (!contexts_.contains(handle)) return EINVAL;
  const unsigned number = contexts_.at(handle);
  abandon_context(handle);
  Slot& slot = slots_.at(number);
  if (--slot.unended_contexts != 0 || number == 0 || release_.zocl_minor < 19) return 0;
  tear_down(slot, "the end of its context", false);
  slot.was_reset = true;
  return 0;
}

void FakeVersal::abandon_context(std::int64_t handle) {
  if (const auto context = contexts_.extract(handle)) --slots_.at(context.mapped()).locks;
}

void FakeVersal::begin_reset() { array_slot()->is_dying = true; }

int FakeVersal::reset(std::optional<std::int64_t> handle) {
  Slot* const slot = array_slot(handle);
  if (slot == nullptr || !slot->partition) return ENODEV;
  tear_down(*slot, "a reset", true);
  slot->was_reset = true;
  return 0;
}

void FakeVersal::add_tile_nodes(const Slot& slot, Tile tile) {
  const std::string folder = fmt::format("{}/{}_{}", partition_folder(slot.columns),
                                         slot.columns.first.value + tile.column.value, tile.row.value);
  kernel.add_text(folder + "/error", [this, tile] { return errors_text(tile); });
  kernel.add_text(folder + "/event", [this, &slot, tile]() -> std::string {
    const bool gated = slot.partition->silicon().is_gated(tile);
    if (geometry_.kind_of(tile) == TileKind::core)
      return gated ? "core: clock_gated\nmemory: clock_gated\n" : "core: 1\nmemory: 1\n";
    if (geometry_.kind_of(tile) == TileKind::memory) return gated ? "memory: clock_gated\n" : "memory_tile: 1\n";
    return "pl: 1\n";
  });
}

std::string FakeVersal::errors_text(std::optional<Tile> tile) const {
  std::string text;
  for (const ErrorRecord& error : errors_) {
    const std::string label = fmt::format("{}: {}", error.module == Module::interface ? "pl" : name_of(*error.module),
                                          name_of(error.category.value_or(ErrorCategory::unknown)));
    if (!tile) text += fmt::format("{}_{}: {}\n", error.tile->column.value, error.tile->row.value, label);
    if (tile != error.tile) continue;
    text +=
        fmt::format("{}: {}\n", label, to_lower(events_of(geometry_.generation, *error.module).name_of(*error.event)));
  }
  return text;
}

void FakeVersal::notice_errors() {
  partition().publish_buffers();
  for (const ErrorRecord& error : partition().silicon().error_log().records) {
    const auto is_same = [&](const ErrorRecord& told) { return told.tile == error.tile && told.event == error.event; };
    if (std::ranges::any_of(errors_, is_same)) continue;
    const Nanoseconds time = *error.uptime - clock_lead_;
    if (errors_.empty() || *error.uptime - *errors_.back().uptime > milliseconds(5000)) lines_in_burst_ = 0;
    errors_.push_back(error);
    if (++lines_in_burst_ <= lines_before_rate_limit) {
      kernel.log(time, fmt::format("aie aie0: Asserted tile error event {} at col {} row {}", error.event->value,
                                   error.tile->column.value, error.tile->row.value));
    }
    std::uint64_t code = 0;
    for (const ErrorRecord& told : errors_) {
      const unsigned module = logged_module_number(*told.module);
      const auto category = static_cast<unsigned>(told.category.value_or(ErrorCategory::unknown));
      kernel.log(time, fmt::format("[drm] Get AIE asynchronous Error: error_id {} Mod {}, category {}, Col {}, Row {}",
                                   told.event->value, module, category, told.tile->column.value, told.tile->row.value));
      code = 0x0000020003040003 + (std::array<std::uint64_t, 3>{4, 3, 7}.at(module) << 32U) + category;
    }
    // From 2024.2 zocl stores none.
    if (release_.zocl_minor < 18) stored_error_ = fmt::format("{}{:20}\n", code, (FakeKernel::booted_at + time).value);
  }
}

void FakeVersal::run() {
  sim::Simulator& silicon = partition().silicon();
  const Nanoseconds start = silicon.uptime();
  silicon.run();
  notice_errors();
  const Nanoseconds taken = silicon.uptime() - start;
  const auto usual = std::exchange(kernel.on_time, nullptr);
  kernel.sleep(taken);
  kernel.on_time = usual;
}

void FakeVersal::inject(Tile tile, std::string_view event) {
  partition().silicon().inject(tile, event);
  notice_errors();
}

}  // namespace aieutil::testing
