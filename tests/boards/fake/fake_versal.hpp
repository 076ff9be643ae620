#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "boards/fake/fake_partition.hpp"

namespace aieutil::testing {

struct VersalRelease {
  int zocl_minor = 0;
  const char* kernel = "";
  bool has_hardware_info = true;
  bool has_partition_list = false;
  /// A zocl that was built without its version reports 0.0, as that of 2022.1 always is.
  bool tells_version = true;
};
constexpr VersalRelease release_2022_1{
    .zocl_minor = 13, .kernel = "5.15.19", .has_hardware_info = false, .tells_version = false};
constexpr VersalRelease release_2023_2{.zocl_minor = 16, .kernel = "6.1.60"};
constexpr VersalRelease release_2024_2{.zocl_minor = 18, .kernel = "6.6.40"};
constexpr VersalRelease release_2025_2{.zocl_minor = 20, .kernel = "6.12.40", .has_partition_list = true};

/// What zocl looks at in an xclbin.
struct FakeXclbin {
  std::string uuid = "132ce03f-bd7d-3a1a-4e13-41b7650cdd76";
  /// It has an IP_LAYOUT section.
  bool has_logic = true;
  /// Action bit 0x1.
  bool is_array_only = false;
  /// The whole array if empty. The simulator's column 0 stands for the first of these.
  std::optional<Partition> columns;
  /// Loading it leaves the PL as it is, as on a platform whose PL is programmed at boot.
  bool keeps_logic = false;
};

/// A Versal board: zocl and the AI Engine driver, in a kernel of their own. Its descriptors are aieutil's; what other
/// processes do are the functions here, which give the error of their ioctl.
class FakeVersal {
 public:
  explicit FakeVersal(VersalRelease release = release_2023_2, std::string_view board = "vek280");
  FakeVersal(const FakeVersal&) = delete;
  FakeVersal& operator=(const FakeVersal&) = delete;

  FakeKernel kernel;
  /// Whether the application has started its graph. Until then sleeping runs nothing.
  bool graph_runs = true;
  /// How often aieutil has opened zocl's node, and has had a partition from zocl or from the list.
  unsigned node_opens = 0;
  unsigned zocl_handouts = 0;
  unsigned list_handouts = 0;
  /// The references that loads and resets have dropped on aieutil's account, and that nobody had.
  unsigned surplus_drops = 0;
  /// The loads that failed with EBUSY.
  unsigned refused_loads = 0;
  /// Called with each partition just before it goes.
  std::function<void(FakePartition&)> on_teardown;

  [[nodiscard]] const VersalRelease& release() const { return release_; }

  /// Wipes the slot's partition, which no one may hold, and makes a new one unless `design` is null. A full xclbin
  /// that is there already is skipped unless `forced`.
  int load(std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin = {}, bool forced = true);
  /// The part of the first `load` that comes before zocl names the xclbin.
  void begin_load(std::unique_ptr<sim::Simulator> design);
  /// Loads too. The value is the context's handle.
  SystemResult create_context(std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin);
  int end_context(std::int64_t handle);
  /// What the end of its process does to a context.
  void abandon_context(std::int64_t handle);
  /// Of the context's slot or, without one, of the first that has a partition.
  int reset(std::optional<std::int64_t> handle = std::nullopt);
  /// The part of `reset` after which the partition's file is on its way to be freed, and sysfs shows nothing yet.
  void begin_reset();

  /// That of the context or, without one, of the first slot that has a partition.
  [[nodiscard]] FakePartition& partition(std::optional<std::int64_t> handle = std::nullopt);
  [[nodiscard]] bool has_partition() { return array_slot() != nullptr; }

  /// Runs the workload to its end.
  void run();
  void inject(Tile tile, std::string_view event);

  /// The section that lists the PL's debug IP: some of other kinds, and a mover for each of the design's.
  [[nodiscard]] static std::string debug_layout_of(sim::Simulator& design);
  /// The movers that would write if packets came, and those of them whose buffer is freed or not the partition's.
  [[nodiscard]] unsigned active_movers() const;
  [[nodiscard]] unsigned movers_on_freed_memory() const;
  [[nodiscard]] unsigned movers_on_unattached_memory();
  /// What another program does to the first mover.
  void start_foreign_mover();

 private:
  class Mover;
  class Zocl;
  class ArrayDriver;

  struct Slot {
    std::string uuid;
    std::string metadata;
    std::string debug_layout;
    std::shared_ptr<FakePartition> partition;
    Partition columns;
    bool is_dying = false;
    bool was_reset = false;
    /// Of aieutil's, since the partition was made.
    unsigned handouts = 0;
    unsigned our_contexts = 0;
    /// Other processes' open contexts, and those that they did not end themselves as well.
    unsigned locks = 0;
    unsigned unended_contexts = 0;
  };

  [[nodiscard]] Slot* array_slot(std::optional<std::int64_t> handle = std::nullopt);
  int load_into(Slot& slot, std::unique_ptr<sim::Simulator> design, const FakeXclbin& xclbin, bool forced);
  void make_partition(Slot& slot, std::unique_ptr<sim::Simulator> design, Partition columns);
  void program_logic(sim::Simulator* design);
  void tear_down(Slot& slot, std::string_view cause, bool replays_handouts);
  [[nodiscard]] int hand_out(Slot& slot);
  [[nodiscard]] std::string metadata_text();
  void add_tile_nodes(const Slot& slot, Tile tile);
  /// What the interrupt does after the silicon has run.
  void notice_errors();
  [[nodiscard]] std::string errors_text(std::optional<Tile> tile) const;

  VersalRelease release_;
  Geometry geometry_;
  std::map<unsigned, Slot> slots_;
  /// The slot of each context.
  std::map<std::int64_t, unsigned> contexts_;
  std::int64_t next_handle_ = 1;
  std::vector<std::shared_ptr<Mover>> movers_;
  /// zocl's buffers by physical address.
  std::map<std::uint64_t, std::weak_ptr<FakeBuffer>> memory_;
  std::string stored_error_;
  /// The silicon's clock less the kernel's.
  Nanoseconds clock_lead_;
  std::vector<ErrorRecord> errors_;
  unsigned lines_in_burst_ = 0;
};

}  // namespace aieutil::testing
