// A Versal board: sysfs for all that can be read there, and one descriptor of the partition's file for the rest.
#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <set>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "boards/discovery.hpp"
#include "boards/live_log.hpp"
#include "boards/partition_file.hpp"
#include "boards/trace_buffers.hpp"
#include "boards/zocl_movers.hpp"
#include "boards/zocl_node.hpp"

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

Obstacle unchosen_partition(const std::vector<PartitionFolder>& all, std::optional<ArrayColumn> wanted) {
  const auto flag = [](const PartitionFolder& one) { return fmt::format("--partition {}", one.partition.first.value); };
  return no_registers(wanted ? fmt::format("no partition begins at column {}", wanted->value)
                             : fmt::format("the array has {}", count_of(all.size(), "partition")),
                      "choose one with " + join_each(all, " or ", flag));
}

Obstacle unread_metadata() {
  return {.problem = "zocl has several xclbins, and cannot safely be asked for the design's metadata",
          .remedy = "give the AI Engine's xclbin with --design"};
}

/// A buffer's id begins with this, so that it is never offered to a partition that it was not attached to.
std::uint64_t fingerprint(std::string_view identity) {
  std::uint32_t hash = 2166136261;  // FNV-1a.
  for (const char letter : identity) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619;
  return hash;
}

class VersalDevice final : public BoardDevice, private MoverAccess {
 public:
  VersalDevice(Kernel& kernel, std::string render_node)
      : BoardDevice(kernel, "0000:00:00.0"),
        sysfs_(kernel, std::move(render_node)),
        zocl_(kernel, sysfs_),
        apertures_(kernel, zocl_) {}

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
    // A --sysroot tree may have been saved without the kernel log, which is no error.
    if (log.sources.size() > 1 && !kernel().is_live() && !has_live_log(kernel()))
      log.sources.erase(log.sources.begin());
    return log;
  }
  Readiness readiness() override;
  void let_go() noexcept override {
    file_.reset();
    apertures_.close();
    zocl_.let_loads_in();
  }
  std::unique_ptr<DriverCalls> application_calls(const SectionFinder& find_section) override {
    // Without zocl no call is ever paused, so any version will do.
    return zocl_calls(sysfs_, sysfs_.render_node().empty() ? DriverVersion{} : zocl_.node().version, find_section);
  }

  std::uint32_t read(Tile tile, Offset offset) override {
    std::array<char, 4> word{};
    in_step([&](const PartitionFile& file) { file.read(tile, offset, word); });
    return std::bit_cast<std::uint32_t>(word);
  }
  using BoardDevice::write;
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

  BufferId create_buffer(std::uint64_t bytes) override { return create_attached(bytes, nullptr).id; }
  SharedSource open_buffer(BufferId buffer) override { return map_buffer(held_buffer(buffer)); }
  void release_buffer(BufferId buffer) override;
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) override;
  MoverAccess* movers() override { return this; }

 private:
  std::vector<TraceMover> list() override { return loaded_movers(kernel(), sysfs_, choice_.logic); }
  MoverBuffer create_buffer(const TraceMover& mover, std::uint64_t bytes) override {
    return create_attached(bytes, &mover);
  }
  std::uint32_t read(std::uint64_t base, Offset offset) override {
    return kernel().load(apertures_.at(base), offset.value);
  }
  void write(std::uint64_t base, Offset offset, std::uint32_t value) override {
    kernel().store(apertures_.at(base), offset.value, value);
  }

  void begin_step() override;
  void end_step() noexcept override { --steps_; }
  void forget_design() override {
    met_.reset();
    design_.reset();
    state_column_.reset();
  }
  ArrayColumn state_column() override;
  void release_leftovers() override;

  std::optional<Geometry> geometry() {
    if (!geometry_) geometry_ = sysfs_.geometry();
    return geometry_;
  }
  /// The chosen partition, or the only one. Throws `Blocked` if the choice does not single one out.
  [[nodiscard]] std::optional<PartitionFolder> chosen_partition() const;
  /// The partition in use. The first call picks the chosen one, and later calls keep to it.
  const PartitionFolder& partition_to_use();
  void meet(const PartitionFolder& folder);
  void require_same_design();
  void take_hold();
  [[nodiscard]] HeldBuffers held() { return {kernel(), state_name(state_column(), "socket")}; }
  MoverBuffer create_attached(std::uint64_t bytes, const TraceMover* mover);
  TraceBuffer held_buffer(BufferId buffer);
  void stop_mover_of(const TraceBuffer& buffer);
  void clear_orphaned_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor);
  void add_register_obstacles(Readiness& readiness);

  /// A failure that a reload explains is reported as the reload.
  template <typename Action>
  std::invoke_result_t<Action, const PartitionFile&> in_step(Action action) {
    if (steps_ == 0) throw Error("the array was accessed outside a step");
    if (!file_) require_same_design();
    try {
      return action(*file_);
    } catch (const Error&) {
      require_same_design();
      throw;
    }
  }

  VersalSysfs sysfs_;
  ZoclNode zocl_;
  std::optional<Geometry> geometry_;
  std::optional<LoadedDesign> design_;
  /// The design in use: the first one that this command reported or accessed.
  std::optional<PartitionFolder> met_;
  std::optional<ArrayColumn> state_column_;
  /// After `zocl_`, so that it closes while loads are still kept out.
  std::optional<PartitionFile> file_;
  Apertures apertures_;
  unsigned steps_ = 0;
  /// Made by this command, and not released.
  std::set<BufferId> created_;
};

std::optional<PartitionFolder> VersalDevice::chosen_partition() const {
  const std::vector<PartitionFolder> all = sysfs_.partitions();
  if (all.empty() || sysfs_.is_loading()) return std::nullopt;
  if (!choice_.first_column && all.size() == 1) return all.front();
  for (const PartitionFolder& folder : all) {
    if (folder.partition.first == choice_.first_column) return folder;
  }
  // The partition in use has gone, so do not blame the user's choice.
  if (met_) return std::nullopt;
  throw Blocked(unchosen_partition(all, choice_.first_column));
}

void VersalDevice::meet(const PartitionFolder& folder) {
  if (met_) return;
  met_ = folder;
  choice_.first_column = folder.partition.first;
}

const PartitionFolder& VersalDevice::partition_to_use() {
  if (met_) return *met_;
  const std::optional<PartitionFolder> folder = chosen_partition();
  if (!folder) throw Blocked(no_versal_design());
  meet(*folder);
  return *met_;
}

void VersalDevice::require_same_design() {
  if (!met_ || sysfs_.still_has(*met_)) return;
  let_go();
  throw DesignGone("the design was {}, and the configuration is gone with it",
                   node_exists(kernel(), met_->path) ? "loaded anew" : "unloaded");
}

std::optional<LoadedDesign> VersalDevice::loaded_design() {
  if (design_ && sysfs_.still_has(*met_)) return design_;
  const std::optional<PartitionFolder> folder = chosen_partition();
  if (!folder) return std::nullopt;
  const bool was_seen = choice_.xclbin && (!met_ || met_ == folder);
  LoadedDesign design{.identity = sysfs_.identity(*folder),
                      .partition = folder->partition,
                      .metadata = was_seen ? choice_.xclbin->metadata : sysfs_.metadata()};
  if (design.metadata.empty() && sysfs_.slots().size() > 1)
    design.note_without_file = Blocked(unread_metadata()).what();
  // A load that began meanwhile may have changed the metadata under us.
  if (!sysfs_.still_has(*folder)) return std::nullopt;
  meet(*folder);
  if (met_ == folder) design_ = design;
  return design;
}

bool VersalDevice::is_gated(Tile tile) {
  const PartitionFolder& folder = partition_to_use();
  if (!folder.partition.locate(tile.column)) return true;
  if (tile.row.value == 0) return false;
  if (const std::optional<bool> gated = sysfs_.is_gated(folder, tile)) return *gated;
  require_same_design();
  return false;  // The kernel has no folders for tiles. It still refuses an access to a gated one.
}

void VersalDevice::take_hold() {
  const Partition partition = partition_to_use().partition;
  if (!geometry()) throw Blocked(unknown_versal_array());
  try {
    // The movers may belong to another xclbin than the array does.
    zocl_.keep_loads_out(choice_.xclbin && !choice_.logic ? std::optional(choice_.xclbin->uuid) : std::nullopt);
    // Another xclbin may have been loaded before we blocked loads.
    require_same_design();
    file_.emplace(zocl_.open_partition(partition, *geometry_), *geometry_, partition);
    require_same_design();
  } catch (const Error&) {
    let_go();
    require_same_design();
    throw;
  }
}

void VersalDevice::begin_step() {
  if (steps_ == 0) {
    require_live_kernel();
    // An open context blocks a load, but not a reset of the array.
    require_same_design();
    if (!file_) take_hold();
  }
  ++steps_;
}

ArrayColumn VersalDevice::state_column() {
  if (!state_column_) state_column_ = choice_.first_column;
  if (!state_column_) state_column_ = chosen_partition().value_or(PartitionFolder{}).partition.first;
  return *state_column_;
}

void VersalDevice::release_leftovers() {
  for (const BufferId buffer : held().all()) {
    if (!created_.contains(buffer)) release_buffer(buffer);
  }
  // No command would come back for the state of a partition that has gone.
  const StateFolder folder = kernel().state_folder();
  for (ArrayColumn first; first.value < Geometry::most_columns; ++first.value) {
    if (first == state_column() || !folder.has(state_name(first, "json"))) continue;
    const auto begins_there = [&](const PartitionFolder& each) { return each.partition.first == first; };
    if (std::ranges::any_of(sysfs_.partitions(), begins_there)) continue;
    HeldBuffers orphans(kernel(), state_name(first, "socket"));
    for (const BufferId buffer : orphans.all()) {
      if (const std::optional<TraceBuffer> kept = orphans.fetch(buffer)) stop_mover_of(*kept);
      orphans.drop(buffer);
    }
    folder.remove(state_name(first, "json"));
  }
}

// A mover's buffer is attached as well, though the array never writes to it: the kernel then keeps the memory for as
// long as the partition that feeds the mover, whatever becomes of our processes.
MoverBuffer VersalDevice::create_attached(std::uint64_t bytes, const TraceMover* mover) {
  return in_step([&](const PartitionFile& file) {
    const TraceBuffer buffer = allocate_buffer(zocl_.node(), bytes, mover);
    // Not a count: a saved ledger may still name a buffer that went with its holder.
    const BufferId id{fingerprint(sysfs_.identity(*met_)) << 32U | std::random_device{}()};
    // The holder has it first: an attachment whose descriptor is lost pins the memory until the next load.
    try {
      held().keep(id, buffer);
      file.attach(buffer.file);
    } catch (const Error&) {
      held().drop(id);
      throw;
    }
    created_.insert(id);
    return MoverBuffer{.id = id, .address = buffer.address};
  });
}

TraceBuffer VersalDevice::held_buffer(BufferId buffer) {
  std::optional<TraceBuffer> kept = held().fetch(buffer);
  if (kept) return std::move(*kept);
  throw BufferGone(
      "the trace is lost, because the process that held its buffer was ended; run 'configure trace' again");
}

// The PL outlasts a reset of the array and many a load, and with it a mover that no ledger mentions any more.
void VersalDevice::stop_mover_of(const TraceBuffer& buffer) {
  if (buffer.mover == 0) return;
  try {
    if (!file_) zocl_.keep_loads_out(std::nullopt);
    MoverDriver mover(*this, {.base = buffer.mover});
    if (!apertures_.find(buffer.mover).empty() && mover.address() == buffer.address && mover.is_active()) mover.stop();
  } catch (const Error&) {
    if (!file_) let_go();
    throw;
  }
  if (!file_) let_go();
}

void VersalDevice::release_buffer(BufferId buffer) {
  created_.erase(buffer);
  const std::optional<TraceBuffer> kept = held().fetch(buffer);
  if (!kept) return;
  stop_mover_of(*kept);
  const auto is_attached_to = [&](const PartitionFolder& folder) {
    return fingerprint(sysfs_.identity(folder)) == buffer.value >> 32U;
  };
  if (std::ranges::any_of(sysfs_.partitions(), is_attached_to)) {
    const DeviceStep step(*this);
    in_step([&](const PartitionFile& file) { file.detach(kept->file); });
  }
  held().drop(buffer);
}

void VersalDevice::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) {
  if (!descriptor.valid && !held().fetch(buffer)) return clear_orphaned_descriptor(tile, index, descriptor);
  const TraceBuffer kept = held_buffer(buffer);
  const std::uint64_t length = std::uint64_t{descriptor.words} * 4;
  if (descriptor.byte_address > kept.bytes || length > kept.bytes - descriptor.byte_address) {
    throw Error("a transfer of {} at offset {} would pass the end of a buffer of {}", format_bytes(length),
                descriptor.byte_address, format_bytes(kept.bytes));
  }
  in_step([&](const PartitionFile& file) { file.write_descriptor(tile, index, descriptor, kept.file); });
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
    readiness.driver_version = to_string(zocl_.node().version);
  } catch (const Blocked& blocked) {
    readiness.obstacles.push_back(blocked.obstacle());
    // Without zocl there is no load to keep out, and only the trace buffer must come from it.
    if (sysfs_.slots().empty() && offers_partition_list(kernel())) readiness.obstacles.back().blocks = {Ability::trace};
  }
  if (sysfs_.slots().size() > 1 && !choice_.xclbin) readiness.obstacles.push_back(unread_metadata());
  if (!chosen_partition()) throw Blocked(no_versal_design());
  if (!geometry()) throw Blocked(unknown_versal_array());
}

Readiness VersalDevice::readiness() {
  Readiness readiness{.driver = sysfs_.render_node().empty() ? "xilinx-ai-engine" : "zocl"};
  try {
    for (const PartitionFolder& folder : sysfs_.partitions()) readiness.partitions.push_back(folder.partition);
    readiness.xclbin_uuid = choice_.xclbin ? choice_.xclbin->uuid : sysfs_.xclbin_uuid();
    add_register_obstacles(readiness);
  } catch (const Blocked& blocked) {
    readiness.obstacles.push_back(blocked.obstacle());
  } catch (const Error& error) {
    readiness.obstacles.push_back(no_registers(error.what(), "see the kernel log"));
    if (readiness.partitions.empty()) readiness.unlisted = error.what();
  }
  add_common_obstacles(readiness);
  return readiness;
}

}  // namespace

std::unique_ptr<BoardDevice> versal_device(Kernel& kernel, std::string render_node) {
  return std::make_unique<VersalDevice>(kernel, std::move(render_node));
}

}  // namespace aieutil::boards
