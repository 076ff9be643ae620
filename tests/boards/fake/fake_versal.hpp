#pragma once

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
};
constexpr VersalRelease release_2022_1{.zocl_minor = 13, .kernel = "5.15.19", .has_hardware_info = false};
constexpr VersalRelease release_2023_2{.zocl_minor = 16, .kernel = "6.1.60"};
constexpr VersalRelease release_2024_2{.zocl_minor = 18, .kernel = "6.6.40"};
constexpr VersalRelease release_2025_2{.zocl_minor = 20, .kernel = "6.12.40", .has_partition_list = true};

/// A Versal board: zocl and the AI Engine driver, in a kernel of their own.
class FakeVersal {
 public:
  explicit FakeVersal(VersalRelease release = release_2023_2, std::string_view board = "vek280");
  FakeVersal(const FakeVersal&) = delete;
  FakeVersal& operator=(const FakeVersal&) = delete;

  FakeKernel kernel;
  /// Whether the application has started its graph. Until then sleeping runs nothing.
  bool graph_runs = true;
  /// How often zocl has handed out the partition.
  unsigned zocl_handouts = 0;

  /// Wipes the previous partition, which no one may hold, and makes a new one.
  void load(std::unique_ptr<sim::Simulator> design, const std::string& uuid = "132ce03f-bd7d-3a1a-4e13-41b7650cdd76");
  /// The part of `load` that comes before zocl names the xclbin.
  void begin_load(std::unique_ptr<sim::Simulator> design);
  void unload();
  [[nodiscard]] FakePartition& partition() { return *partition_; }

  /// Runs the workload to its end.
  void run();
  void inject(Tile tile, std::string_view event);

 private:
  class Zocl;
  class ArrayDriver;

  [[nodiscard]] std::string partition_folder() const;
  void add_tile_nodes(Tile tile);
  /// What the interrupt does after the silicon has run.
  void notice_errors();
  [[nodiscard]] std::string errors_text(std::optional<Tile> tile) const;

  VersalRelease release_;
  Geometry geometry_;
  std::shared_ptr<FakePartition> partition_;
  std::string metadata_;
  std::string xclbin_id_;
  std::string stored_error_;
  /// The silicon's clock less the kernel's.
  Nanoseconds clock_lead_;
  std::vector<ErrorRecord> errors_;
  unsigned lines_in_burst_ = 0;
};

}  // namespace aieutil::testing
