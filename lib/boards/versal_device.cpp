// A Versal board: sysfs for all that can be read there, and the partition's file for one step at a time.
#include <array>
#include <bit>
#include <random>
#include <set>

#include "base/text.hpp"
#include "boards/back_ends.hpp"
#include "boards/live_log.hpp"
#include "boards/partition_file.hpp"
#include "boards/trace_buffers.hpp"
#include "boards/versal_sysfs.hpp"

namespace aieutil::boards {
namespace {

Obstacle no_versal_design() {
  return no_registers("no AI Engine design is loaded",
                      "start the application first, or let 'aieutil record -- COMMAND' start it");
}

Obstacle unknown_versal_array() {
  return no_registers("the kernel does not describe an array of a generation that aieutil knows",
                      "only errors can be reported; AIE and AIE-ML arrays are supported");
}

/// A buffer's id begins with this, so that it is never offered to a partition that it was not attached to.
std::uint64_t fingerprint(std::string_view identity) {
  std::uint32_t hash = 2166136261;  // FNV-1a.
  for (const char letter : identity) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619;
  return hash;
}

class VersalDevice final : public BoardDevice {
 public:
  VersalDevice(Kernel& kernel, std::string render_node)
      : BoardDevice(kernel, "0000:00:00.0"),
        sysfs_(kernel, std::move(render_node)),
        held_(kernel, state_name("socket")) {}

  DeviceInfo info() override {
    const std::string platform = first_line_of(kernel(), "/etc/xocl.txt").value_or("edge");
    return {.id = id(), .name = platform.substr(0, platform.find_first_of(" \t")), .geometry = geometry()};
  }
  std::optional<Clock> clock() override {
    const std::optional<Megahertz> rate = sysfs_.clock();
    return rate ? std::optional(Clock{.rate = *rate, .source = "device"}) : std::nullopt;
  }
  std::optional<LoadedDesign> loaded_design() override;
  bool is_gated(Tile tile) override;
  ErrorLog error_log() override {
    ErrorLog log = read_live_log(kernel(), Platform::versal);
    sysfs_.add_errors(log);
    // A tree that was saved without the log has not failed to give it.
    if (log.sources.size() > 1 && !kernel().is_live() && !has_live_log(kernel()))
      log.sources.erase(log.sources.begin());
    return log;
  }
  Readiness readiness() override;

  std::uint32_t read(Tile tile, Offset offset) override {
    std::array<char, 4> word{};
    in_step([&](const PartitionFile& file) { file.read(tile, offset, word); });
    return std::bit_cast<std::uint32_t>(word);
  }
  void write(Tile tile, Offset offset, std::uint32_t value) override { mask_write(tile, offset, UINT32_MAX, value); }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    in_step([&](const PartitionFile& file) { file.mask_write(tile, offset, mask, value); });
  }
  void read_memory(Tile tile, Offset offset, std::span<char> bytes) override {
    // The kernel reads whole words only.
    const std::uint32_t lead = offset.value % 4;
    std::string words((lead + bytes.size() + 3) / 4 * 4, '\0');
    in_step([&](const PartitionFile& file) { file.read(tile, Offset{offset.value - lead}, words); });
    words.copy(bytes.data(), bytes.size(), lead);
  }

  std::optional<Resource> reserve(Unit unit, ResourceKind kind) override {
    return in_step([&](const PartitionFile& file) { return file.reserve(unit, kind); });
  }
  std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) override {
    return in_step([&](const PartitionFile& file) { return file.reserve_broadcast(units); });
  }
  void free(Resource resource) override {
    in_step([&](const PartitionFile& file) { file.free(resource); });
  }

  BufferId create_buffer(std::uint64_t bytes) override;
  SharedSource open_buffer(BufferId buffer) override { return map_buffer(held_buffer(buffer)); }
  void release_buffer(BufferId buffer) override;
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) override;

 private:
  struct Present {
    PartitionFolder folder;
    std::string identity;
  };

  void begin_step() override;
  void end_step() noexcept override {
    if (--steps_ == 0) file_.reset();
  }
  void release_leftovers() override {
    for (const BufferId buffer : held_.all()) {
      if (!created_.contains(buffer)) release_buffer(buffer);
    }
  }

  std::optional<Geometry> geometry() {
    if (!geometry_) geometry_ = sysfs_.geometry();
    return geometry_;
  }
  [[nodiscard]] std::optional<Present> present() const;
  void require_same_design(const std::optional<Present>& now) const;
  TraceBuffer held_buffer(BufferId buffer);
  void clear_orphaned_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor);
  void add_register_obstacles(Readiness& readiness);

  /// A failure that a reload explains is reported as the reload.
  template <typename Action>
  std::invoke_result_t<Action, const PartitionFile&> in_step(Action action) {
    if (!file_) throw Error("the array was accessed outside a step");
    try {
      return action(*file_);
    } catch (const Error&) {
      require_same_design(present());
      throw;
    }
  }

  VersalSysfs sysfs_;
  HeldBuffers held_;
  std::optional<Geometry> geometry_;
  std::optional<LoadedDesign> design_;
  /// The first design that was reported or stepped into.
  std::optional<Present> met_;
  std::optional<PartitionFile> file_;
  unsigned steps_ = 0;
  /// Made by this command, and not released.
  std::set<BufferId> created_;
};

std::optional<VersalDevice::Present> VersalDevice::present() const {
  std::optional<PartitionFolder> folder = sysfs_.partition();
  std::optional<std::string> identity = folder ? sysfs_.identity(*folder) : std::nullopt;
  if (!identity) return std::nullopt;
  return Present{.folder = std::move(*folder), .identity = std::move(*identity)};
}

void VersalDevice::require_same_design(const std::optional<Present>& now) const {
  if (!met_ || (now && now->identity == met_->identity)) return;
  throw DesignGone("the design was {}, and the configuration is gone with it", now ? "loaded anew" : "unloaded");
}

std::optional<LoadedDesign> VersalDevice::loaded_design() {
  const std::optional<Present> now = present();
  if (!now) return std::nullopt;
  if (design_ && design_->identity == now->identity) return design_;
  std::string metadata = sysfs_.metadata();
  // A load that began meanwhile may have changed the metadata under us.
  if (sysfs_.identity(now->folder) != now->identity) return std::nullopt;
  if (!met_) met_ = now;
  design_ = {.identity = now->identity, .partition = now->folder.partition, .metadata = std::move(metadata)};
  return design_;
}

bool VersalDevice::is_gated(Tile tile) {
  const std::optional<PartitionFolder> folder = file_ ? met_->folder : sysfs_.partition();
  if (!folder) {
    require_same_design(std::nullopt);
    throw Blocked(no_versal_design());
  }
  if (!folder->partition.locate(tile.column)) return true;
  if (tile.row.value == 0) return false;
  if (const std::optional<bool> gated = sysfs_.is_gated(*folder, tile)) return *gated;
  require_same_design(present());
  return false;  // The kernel has no folders for tiles. It still refuses an access to a gated one.
}

void VersalDevice::begin_step() {
  if (steps_ == 0) {
    require_live_kernel();
    std::optional<Present> now = present();
    require_same_design(now);
    if (!now) throw Blocked(no_versal_design());
    if (!geometry()) throw Blocked(unknown_versal_array());
    met_ = std::move(now);
    try {
      file_.emplace(kernel(), sysfs_.render_node(), *geometry_, met_->folder.partition);
      // A load between the look and the ioctl would have given us the new design's file.
      require_same_design(present());
    } catch (const Error&) {
      file_.reset();
      require_same_design(present());
      throw;
    }
  }
  ++steps_;
}

BufferId VersalDevice::create_buffer(std::uint64_t bytes) {
  return in_step([&](const PartitionFile& file) {
    const TraceBuffer buffer = allocate_buffer(open_zocl(kernel(), sysfs_.render_node()), bytes);
    // Not a count: a saved ledger may still name a buffer that went with its holder.
    const BufferId id{fingerprint(met_->identity) << 32U | std::random_device{}()};
    // The holder has it first: an attachment whose descriptor is lost pins the memory until the next load.
    held_.keep(id, buffer);
    try {
      file.attach(buffer.file);
    } catch (const Error&) {
      held_.drop(id);
      throw;
    }
    created_.insert(id);
    return id;
  });
}

TraceBuffer VersalDevice::held_buffer(BufferId buffer) {
  std::optional<TraceBuffer> held = held_.fetch(buffer);
  if (held) return std::move(*held);
  throw BufferGone(
      "the trace is lost, because the process that held its buffer was ended; run 'configure trace' again");
}

void VersalDevice::release_buffer(BufferId buffer) {
  created_.erase(buffer);
  const std::optional<TraceBuffer> held = held_.fetch(buffer);
  if (!held) return;
  const std::optional<Present> now = present();
  if (now && fingerprint(now->identity) == buffer.value >> 32U) {
    const DeviceStep step(*this);
    file_->detach(held->file);
  }
  held_.drop(buffer);
}

void VersalDevice::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) {
  if (!descriptor.valid && !held_.fetch(buffer)) return clear_orphaned_descriptor(tile, index, descriptor);
  const TraceBuffer held = held_buffer(buffer);
  const std::uint64_t length = std::uint64_t{descriptor.words} * 4;
  if (descriptor.byte_address > held.bytes || length > held.bytes - descriptor.byte_address) {
    throw Error("a transfer of {} at offset {} would pass the end of a buffer of {}", format_bytes(length),
                descriptor.byte_address, format_bytes(held.bytes));
  }
  in_step([&](const PartitionFile& file) { file.write_descriptor(tile, index, descriptor, held.file); });
}

// The kernel takes no descriptor without an attached buffer, so a page stands in for one whose holder was killed.
void VersalDevice::clear_orphaned_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor) {
  constexpr std::uint64_t page = 4096;
  const BufferId stand_in = create_buffer(page);
  try {
    in_step(
        [&](const PartitionFile& file) { file.write_descriptor(tile, index, descriptor, held_buffer(stand_in).file); });
  } catch (const Error&) {
    release_buffer(stand_in);
    throw;
  }
  release_buffer(stand_in);
}

void VersalDevice::add_register_obstacles(Readiness& readiness) {
  require_live_kernel();
  try {
    readiness.driver_version = to_string(open_zocl(kernel(), sysfs_.render_node()).version);
  } catch (const Blocked& blocked) {
    readiness.obstacles.push_back(blocked.obstacle());
    // Only the trace buffer must come from zocl.
    if (offers_partition_list(kernel())) readiness.obstacles.back().blocks = {Ability::trace};
  }
  if (!present()) throw Blocked(no_versal_design());
  if (!geometry()) throw Blocked(unknown_versal_array());
  if (const std::size_t count = sysfs_.partition_count(); count > 1) {
    readiness.obstacles.push_back({.problem = fmt::format("the array has {}", count_of(count, "partition")),
                                   .remedy = "errors cover them all; everything else, the westmost"});
  }
}

Readiness VersalDevice::readiness() {
  Readiness readiness{.driver = sysfs_.render_node().empty() ? "xilinx-ai-engine" : "zocl"};
  try {
    readiness.xclbin_uuid = sysfs_.xclbin_uuid();
    add_register_obstacles(readiness);
  } catch (const Blocked& blocked) {
    readiness.obstacles.push_back(blocked.obstacle());
  } catch (const Error& error) {
    readiness.obstacles.push_back(no_registers(error.what(), "see the kernel log"));
  }
  add_common_obstacles(readiness);
  return readiness;
}

}  // namespace

std::unique_ptr<BoardDevice> versal_device(Kernel& kernel, std::string render_node) {
  return std::make_unique<VersalDevice>(kernel, std::move(render_node));
}

}  // namespace aieutil::boards
