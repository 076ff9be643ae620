#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "driver/device.hpp"
#include "driver/reservations.hpp"
#include "sim/model/run_state.hpp"

namespace aieutil::sim {

class Machine;

struct RunResult {
  /// Run by this call.
  Cycles cycles;
  RunState state = RunState::running;
  /// The workload's faults whose cycle has not come yet, and the earliest of them.
  std::size_t pending_faults = 0;
  std::optional<Cycles> next_fault;
};

/// One of a compiled design's files, as it was when it was loaded.
struct KeptFile {
  std::string name;
  std::string bytes;

  static void saved(auto& self, auto& archive) { archive(self.name, self.bytes); }
};

/// Where a compiled design's instruction stream stands.
struct StreamPosition {
  std::uint64_t runs_finished = 0;
  /// The number in the user's file of the next instruction; nothing after a run's last.
  std::optional<std::uint32_t> instruction;
  /// The model has met something that it cannot follow.
  bool is_in_doubt = false;
};

/// What was loaded, for the user's confirmation.
struct WorkloadSummary {
  std::string board;
  std::string graph;
  std::uint64_t iterations = 0;
  std::size_t kernels = 0;
  std::size_t buffers = 0;
  std::size_t ports = 0;
  /// Of a compiled design, so that later commands know its names.
  std::vector<KeptFile> files;

  static void saved(auto& self, auto& archive) {
    archive(self.board, self.graph, self.iterations, self.kernels, self.buffers, self.ports, self.files);
  }
};

/// An array that runs a workload, seen through its registers. It refuses what Linux refuses. Time passes only in
/// `run`, `run_exactly` and `wait`; a register write, and all that it sets off, takes none.
class Simulator final : public Device {
 public:
  static constexpr Cycles unlimited{UINT64_MAX};

  /// Compiles a workload's JSON. An error names the file, the line and the field.
  [[nodiscard]] static std::unique_ptr<Simulator> load(const SharedSource& workload);
  /// Takes over a machine that has been loaded.
  [[nodiscard]] static std::unique_ptr<Simulator> of(std::unique_ptr<Machine> machine, WorkloadSummary summary);
  /// The simulator that `save` gave these bytes for.
  [[nodiscard]] static std::unique_ptr<Simulator> restore(std::string_view bytes);
  ~Simulator() override;

  /// Stops at the workload's end, at a deadlock or at the limit.
  RunResult run(Cycles at_most = unlimited);
  /// Stops as soon as the kernels and the ports are done, as a host would see it, or at a deadlock.
  RunResult run_to_last_word();
  /// Goes on past the end too.
  RunResult run_exactly(Cycles cycles);
  [[nodiscard]] RunState state() const;
  /// Since the workload was loaded.
  [[nodiscard]] Cycles elapsed() const;
  [[nodiscard]] const WorkloadSummary& summary() const { return summary_; }
  /// Nothing for a workload.
  [[nodiscard]] std::optional<StreamPosition> stream_position() const;
  /// Submits a compiled design's instructions once more, if they have been played to their end.
  void submit_again();
  /// The buffers that a compiled design's own trace has been written to, as the host would find them.
  [[nodiscard]] std::vector<SharedSource> design_trace() const;

  /// Raises an error event now, and returns what the error log gained.
  ErrorRecord inject(Tile tile, std::string_view event);

  [[nodiscard]] std::string save() const;
  /// Takes on a saved state in place. If that is of another load, the next step throws `DesignGone`.
  void adopt(std::string_view bytes);
  /// Grows whenever something changes that `save` would keep.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) override;
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override;

  [[nodiscard]] DeviceInfo info() override;
  [[nodiscard]] std::optional<Clock> clock() override;
  [[nodiscard]] std::optional<LoadedDesign> loaded_design() override;
  [[nodiscard]] bool is_gated(Tile tile) override;
  [[nodiscard]] ErrorLog error_log() override;
  [[nodiscard]] std::optional<JobCounts> jobs() override;
  [[nodiscard]] Nanoseconds uptime() override;
  void wait(Nanoseconds duration) override;
  void read_memory(Tile tile, Offset offset, std::span<char> bytes) override;

  [[nodiscard]] std::optional<Resource> reserve(Unit unit, ResourceKind kind) override;
  [[nodiscard]] std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) override;
  void free(Resource resource) override;

  [[nodiscard]] BufferId create_buffer(std::uint64_t bytes) override;
  [[nodiscard]] SharedSource open_buffer(BufferId buffer) override;
  void release_buffer(BufferId buffer) override;
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) override;
  [[nodiscard]] MoverAccess* movers() override;

 private:
  class Movers;

  Simulator();
  void begin_step() override;
  void end_step() noexcept override;
  void require_step() const;
  void require_access(Tile tile, Offset offset) const;
  [[nodiscard]] RunResult result_since(Cycles start);
  [[nodiscard]] std::string identity() const;

  WorkloadSummary summary_;
  /// The host's wall time at the load.
  Nanoseconds loaded_at_;
  std::unique_ptr<Machine> machine_;
  Reservations reservations_;
  std::shared_ptr<Movers> movers_;

  std::uint64_t revision_ = 0;
  unsigned open_steps_ = 0;
  std::optional<std::string> identity_met_;
};

}  // namespace aieutil::sim
