#include "boards/fake/fake_versal.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::testing {
namespace {

constexpr unsigned lines_before_rate_limit = 10;

unsigned logged_module_number(Module module) {
  if (module == Module::interface) return 2;
  return module == Module::core ? 1 : 0;
}

}  // namespace

class FakeVersal::Zocl final : public FakeFile {
 public:
  explicit Zocl(FakeVersal& board) : board_(board) {}

  SystemResult ioctl(std::uint32_t request, UserMemory argument) override {
    const bool renumbered = board_.release_.zocl_minor >= 18;
    // DRM looks at the low byte alone, so a number of the other era is another call, not an error.
    const unsigned number = request & 0xFFU;
    if (number == 0x00) return tell_drm_version(argument, "zocl", 2, board_.release_.zocl_minor);
    if (number == 0x51 && !renumbered && request == 0xC00C6451) return hand_out(argument.get(0), argument, 8);
    if (number == 0x59 && renumbered && request == 0xC0106459) return hand_out(argument.get(4), argument, 12);
    if (request == 0xC0106440) return create_buffer(argument);
    if (request == 0xC00C642D) {
      argument.put<int>(8, board_.kernel.install(handles_.at(argument.get(0))));
      return {};
    }
    if (request == 0x40086409) return handles_.erase(argument.get(0)) != 0 ? SystemResult{} : failure(EINVAL);
    const bool resets = number == (renumbered ? 0x5A : 0x52);
    board_.kernel.violations.push_back(fmt::format("{} {:#x} on zocl", resets ? "AIE_RESET" : "wrong ioctl", request));
    return failure(EINVAL);
  }

 private:
  SystemResult hand_out(std::uint32_t partition_id, UserMemory argument, std::size_t result_offset) {
    if (!board_.partition_ || partition_id != 1) return failure(ENODEV);
    ++board_.zocl_handouts;
    argument.put<int>(result_offset, board_.kernel.install(board_.partition_));
    return {};
  }

  SystemResult create_buffer(UserMemory argument) {
    constexpr std::uint64_t contiguous_memory = 256 << 20;
    const auto bytes = argument.get<std::uint64_t>(0);
    if (bytes == 0 || bytes > contiguous_memory) return failure(bytes == 0 ? EINVAL : ENOMEM);
    handles_[++last_handle_] = std::make_shared<FakeBuffer>(bytes);
    argument.put(8, last_handle_);
    return {};
  }

  FakeVersal& board_;
  std::map<std::uint32_t, SharedFile> handles_;
  std::uint32_t last_handle_ = 0;
};

class FakeVersal::ArrayDriver final : public FakeFile {
 public:
  explicit ArrayDriver(FakeVersal& board) : board_(board) {}

  SystemResult ioctl(std::uint32_t request, UserMemory argument) override {
    if (request == 0xC0104101 && argument.pointer(0).address == 0) {
      argument.put(8, 1);
      return {};
    }
    if (request == 0xC0104103 && board_.release_.has_partition_list) return list_partitions(argument);
    // REQUEST_PART fails on a held array, but on a free one it would take the array from the application.
    board_.kernel.violations.push_back(fmt::format("ioctl {:#x} was tried on /dev/aie0", request));
    return failure(EINVAL);
  }

 private:
  /// The count is left as the caller gave it.
  SystemResult list_partitions(UserMemory argument) {
    if (!board_.partition_) return {};
    const int descriptor = board_.kernel.install(board_.partition_);
    if (argument.get(8) < 1) return failure(EINVAL);
    const UserMemory entry = argument.pointer(0);
    entry.put(0, 0);
    entry.put(4, board_.geometry_.columns);
    entry.put(12, 1);
    entry.put<int>(20, descriptor);
    return {};
  }

  FakeVersal& board_;
};

FakeVersal::FakeVersal(VersalRelease release, std::string_view board)
    : release_(release), geometry_(find_board(board)->geometry) {
  kernel.facts.release = release.kernel;
  kernel.add_text("/etc/xocl.txt", fmt::format("xilinx_{}_base\n", board));
  kernel.add_device("/dev/dri/renderD128", [this] { return std::make_shared<Zocl>(*this); });
  kernel.add_device("/dev/aie0", [this] { return std::make_shared<ArrayDriver>(*this); });
  const std::string zocl = "/sys/class/drm/renderD128/device/";
  kernel.add_text(zocl + "errors", [this] { return stored_error_; });
  kernel.add_text(zocl + "aie_metadata", [this] { return metadata_; });
  kernel.add_text(zocl + "xclbinid", [this] { return xclbin_id_; });
  const std::string aperture = fmt::format("/sys/class/aie/aieaperture_0_{}", geometry_.columns);
  kernel.add_folder(aperture);
  if (release.has_hardware_info) {
    kernel.add_text(aperture + "/hardware_info",
                    fmt::format("generation: {}\ntotal_cols: {}\ntotal_rows: {}\nshim_tile: start row: 0, num_rows: 1\n"
                                "memory_tile: start row: 1, num_rows: {}\naie_tile: start row: {}, num_rows: 8\n",
                                geometry_.generation == Generation::aie ? "aie" : "aieml", geometry_.columns,
                                geometry_.rows, geometry_.memory_rows, geometry_.memory_rows + 1));
  }
  kernel.on_time = [this](Nanoseconds duration) {
    if (!partition_) return;
    if (partition_.use_count() > 1) kernel.violations.emplace_back("the partition was held through a sleep");
    if (!graph_runs) clock_lead_ -= duration;
    if (graph_runs) partition_->silicon().wait(duration);
    notice_errors();
  };
}

std::string FakeVersal::partition_folder() const {
  return fmt::format("/sys/class/aie/aiepart_0_{}", geometry_.columns);
}

void FakeVersal::unload() {
  if (!partition_) return;
  if (partition_.use_count() > 1)
    kernel.violations.emplace_back("the partition was held while its design was replaced");
  kernel.remove_tree(partition_folder());
  kernel.log("[drm] AIE Reset successfully finished.");
  partition_.reset();
  metadata_.clear();
  xclbin_id_.clear();
  errors_.clear();
}

void FakeVersal::begin_load(std::unique_ptr<sim::Simulator> design) {
  unload();
  metadata_ = design->loaded_design()->metadata;
  clock_lead_ = design->uptime() - *kernel.uptime();
  const auto hertz = static_cast<std::uint64_t>(design->clock()->rate.value * 1e6);
  partition_ = std::make_shared<FakePartition>(kernel, std::move(design));
  kernel.add_folder(partition_folder());
  kernel.add_text(partition_folder() + "/current_freq", fmt::format("{}\n", hertz));
  kernel.add_text(partition_folder() + "/error", [this] { return errors_text(std::nullopt); });
  for (unsigned column = 0; column < geometry_.columns; ++column) {
    for (unsigned row = 0; row < geometry_.rows; ++row) add_tile_nodes(tile_at(column, row));
  }
  kernel.log("[drm] AIE create successfully finished.");
}

void FakeVersal::load(std::unique_ptr<sim::Simulator> design, const std::string& uuid) {
  begin_load(std::move(design));
  xclbin_id_ = fmt::format("0 {}\n", uuid);
}

void FakeVersal::add_tile_nodes(Tile tile) {
  const std::string folder = fmt::format("{}/{}_{}", partition_folder(), tile.column.value, tile.row.value);
  kernel.add_text(folder + "/error", [this, tile] { return errors_text(tile); });
  kernel.add_text(folder + "/event", [this, tile]() -> std::string {
    const bool gated = partition_->silicon().is_gated(tile);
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
  partition_->publish_buffers();
  for (const ErrorRecord& error : partition_->silicon().error_log().records) {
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
  sim::Simulator& silicon = partition_->silicon();
  const Nanoseconds start = silicon.uptime();
  silicon.run();
  notice_errors();
  const Nanoseconds taken = silicon.uptime() - start;
  const auto usual = std::exchange(kernel.on_time, nullptr);
  kernel.sleep(taken);
  kernel.on_time = usual;
}

void FakeVersal::inject(Tile tile, std::string_view event) {
  partition_->silicon().inject(tile, event);
  notice_errors();
}

}  // namespace aieutil::testing
