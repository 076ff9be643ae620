#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "measure/configure/configure.hpp"
#include "measure/trace/trace_setup.hpp"
#include "support/checks.hpp"
#include "support/counting_device.hpp"
#include "support/recorded_runs.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

/// A port, a memory tile where the board has them, two kernels side by side, and a port.
struct Chain {
  static constexpr std::uint64_t words = 256;
  static constexpr std::uint64_t kernel_cycles = 500;

  explicit Chain(const Board& of, std::uint64_t count = 8);
  explicit Chain(std::string_view board, std::uint64_t count = 8) : Chain(*find_board(board), count) {}
  [[nodiscard]] WorkloadBuilder workload(bool compiled_routes) const;

  const Board* board;
  std::uint64_t iterations;
  Unit input;
  Unit output;
  Unit stage;
  Unit first_core;
  Unit first_memory;
  Unit second_memory;
};

class MemoryStore final : public LedgerStore {
 public:
  void lock() override {}
  void unlock() override {}
  std::optional<std::string> load() override { return text_; }
  void save(std::optional<std::string> text) override { text_ = std::move(text); }

 private:
  std::optional<std::string> text_;
};

/// A simulator, and `configure` on it. As on a board, each write takes effect at once.
class Rig {
 public:
  using Settings = std::vector<std::string>;
  using Runs = std::map<Unit, std::vector<trace::RecordedRun>>;

  explicit Rig(std::unique_ptr<sim::Simulator> loaded);
  explicit Rig(const WorkloadBuilder& workload) : Rig(workload.load()) {}

  /// Replaces what is in force. False, with nothing changed, after an error diagnostic.
  bool configure(const Settings& settings, configure::Options options = {.may_route = true});
  bool install(const Plan& plan, configure::Options options = {.may_route = true});
  void take_off(std::optional<Purpose> part = std::nullopt);
  /// Stops the trace and decodes it.
  const Runs& read();

  /// The cycles in which a named event was high, over all runs and slots of the trace last read.
  [[nodiscard]] std::uint64_t cycles_high(Unit wanted, std::string_view event) const;
  /// The first cycle of the first run in which it was.
  [[nodiscard]] std::uint64_t first_high(Unit wanted, std::string_view event) const;
  [[nodiscard]] const trace_setup::StreamUnit& unit(Unit wanted) const;
  /// Every register that a trace could have a reason to set, in the westmost columns.
  [[nodiscard]] std::vector<std::uint32_t> settings_registers() const;

  std::unique_ptr<sim::Simulator> device;
  /// `configure` reaches the simulator through this.
  CountingDevice watched;
  MemoryStore store;
  Design design;
  trace_setup::TraceSetup setup;
  /// The diagnostics of the last `configure`, a line each.
  std::string said;
  TraceRecording recording;
  Runs runs;

 private:
  [[nodiscard]] unsigned slots_of(Unit wanted, std::string_view event) const;
  void keep_setup();
  void fetch_setup();
};

/// The plan for `--set` values; it must have no errors.
[[nodiscard]] Plan plan_of(Purpose purpose, const Rig::Settings& settings, const Design& design);
[[nodiscard]] std::string lines_of(const Diagnostics& diagnostics);
/// Settings that trace every unit that the design uses.
[[nodiscard]] Rig::Settings trace_everything(const Geometry& geometry);

}  // namespace aieutil::testing
