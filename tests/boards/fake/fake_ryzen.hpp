#pragma once

#include <memory>
#include <vector>

#include "boards/fake/fake_kernel.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::testing {

struct XdnaRelease {
  int minor = 0;
  /// AMD's packaged driver, which logs an error over five lines.
  bool is_staging = false;
  /// AMD's older driver, which says that it is 1.0 and has what staging has at `minor`.
  bool is_legacy = false;
};
constexpr XdnaRelease mainline_6_14{.minor = 0};
constexpr XdnaRelease mainline_with_errors{.minor = 2};
constexpr XdnaRelease staging_1_8{.minor = 16, .is_staging = true};
constexpr XdnaRelease legacy_1_4{.minor = 0, .is_legacy = true};
constexpr XdnaRelease legacy_1_7{.minor = 2, .is_legacy = true};
constexpr XdnaRelease legacy_1_8{.minor = 13, .is_legacy = true};

/// A Ryzen AI laptop: amdxdna in a kernel of its own, with the simulator behind the firmware.
class FakeRyzen {
 public:
  struct Context {
    std::int64_t pid = 0;
    std::uint32_t id = 0;
    Partition partition;
    std::uint64_t submissions = 120;
    std::uint64_t completions = 119;
  };

  /// The design has one context, of process 4242.
  FakeRyzen(XdnaRelease release, std::unique_ptr<sim::Simulator> design);
  FakeRyzen(const FakeRyzen&) = delete;
  FakeRyzen& operator=(const FakeRyzen&) = delete;

  FakeKernel kernel;
  std::vector<Context> contexts;
  /// The error with which the firmware's side fails every tile access, if not 0.
  int tile_error = 0;
  /// Whether the contexts are the caller's own.
  bool same_user = true;
  /// Until the application has given it a job, sleeping runs nothing.
  bool graph_runs = true;
  /// In percent. Without any, the kernel lacks the driver that measures them.
  std::vector<std::uint32_t> column_loads;

  /// The driver's setting.
  bool dumps_at_timeout = false;
  /// How many columns the design has, and so a dump.
  unsigned dumped_columns = 4;

  /// The array as the driver would dump it now, as far as the simulator has its registers.
  [[nodiscard]] std::string core_dump();
  [[nodiscard]] sim::Simulator& silicon() { return *silicon_; }
  void inject(Tile tile, std::string_view event);
  /// The firmware's contexts are made anew under the same ids, and the array is then as `design` has it.
  void remake(std::unique_ptr<sim::Simulator> design) { silicon_ = std::move(design); }
  /// The same, as after 2 s without progress: the jobs are ended, and count as completed.
  void time_out(std::unique_ptr<sim::Simulator> design);
  /// The same, as after 5 s without a job.
  void power_down(std::unique_ptr<sim::Simulator> design);

 private:
  class Node;

  SystemResult get_info(UserMemory argument);
  SystemResult get_array(UserMemory argument);
  void put_context(UserMemory record, const Context& context) const;
  SystemResult put_sensors(UserMemory argument) const;
  SystemResult access_tile(UserMemory request, std::size_t room, bool writes);
  SystemResult set_dumps(UserMemory setting);
  SystemResult put_core_dump(UserMemory argument);
  void put_geometry(UserMemory buffer) const;
  SystemResult put_status(UserMemory query);
  [[nodiscard]] std::string tile_status(Tile tile);

  XdnaRelease release_;
  std::unique_ptr<sim::Simulator> silicon_;
  Geometry geometry_;
  std::array<std::uint64_t, 3> last_error_{};
  unsigned milliseconds_suspended_ = 0;
  std::string kept_dump_;
};

}  // namespace aieutil::testing
