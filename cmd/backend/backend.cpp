#include "backend/backend.hpp"

#include <algorithm>
#include <thread>

#include "base/lists.hpp"
#include "formats/design/xclbin.hpp"
#include "sim/store/stored_simulator.hpp"

namespace aieutil::cmd {
namespace {

class BoardBackend final : public Backend {
 public:
  explicit BoardBackend(boards::BoardDevice& board) : board_(&board) {}

  Device& device() override { return *board_; }
  LedgerStore& store() override { return board_->ledger_store(); }
  boards::Readiness readiness() override { return board_->readiness(); }
  void commit() override {}
  [[nodiscard]] bool is_driven_by_application() const override { return true; }
  void run_beside_application(Nanoseconds time) override { board_->wait(time); }

  void turn_to(boards::DesignChoice choice) override { board_->choose(std::move(choice)); }
  [[nodiscard]] boards::DesignChoice choice() const override { return board_->choice(); }
  void let_go() noexcept override { board_->let_go(); }
  bool keep_timeout_dumps() override { return board_->keep_timeout_dumps(); }
  SharedSource take_core_dump() override { return board_->take_core_dump(); }
  std::unique_ptr<boards::DriverCalls> application_calls() override {
    return board_->application_calls([](const SharedSource& xclbin, std::uint32_t kind) {
      return design::Xclbin(xclbin).section(static_cast<design::SectionKind>(kind));
    });
  }

  bool run_unattended(Nanoseconds time) override {
    board_->wait(time);
    return true;
  }

 private:
  boards::BoardDevice* board_;
};

class SimulatorBackend final : public Backend {
 public:
  SimulatorBackend() { SimulatorBackend::turn_to({}); }

  Device& device() override { return stored_->simulator(); }
  LedgerStore& store() override { return *stored_; }
  boards::Readiness readiness() override { return {.driver = "simulator"}; }
  void turn_to(boards::DesignChoice /*choice*/) override {
    stored_ = std::make_unique<sim::StoredSimulator>(StateFolder(StateScope::user));
  }
  [[nodiscard]] bool is_driven_by_application() const override { return false; }
  [[nodiscard]] bool has_finished() override { return stored_->simulator().state() == sim::RunState::finished; }
  std::vector<SharedSource> design_files() override {
    return transformed(stored_->simulator().summary().files,
                       [](const sim::KeptFile& file) { return memory_source(file.name, file.bytes); });
  }
  std::vector<SharedSource> design_trace() override { return stored_->simulator().design_trace(); }

  void begin_keeping_pace() override { paced_until_ = host_monotonic_time(); }

  void run_beside_application(Nanoseconds time) override {
    // Each turn stores the whole state, and a busy workload runs slower than real time: hence the two bounds.
    constexpr Nanoseconds shortest = milliseconds(1);
    constexpr Nanoseconds longest = milliseconds(20);
    commit();
    stored_->unlock();
    std::this_thread::sleep_for(std::chrono::nanoseconds(std::clamp(time, shortest, longest).value));
    stored_->lock();
    const Nanoseconds now = host_monotonic_time();
    device().wait(std::min(now - std::exchange(paced_until_, now), longest));
  }

  void commit() override {
    if (!stored_->commit()) throw Error("another command changed the simulator meanwhile; run this one again");
  }

  bool run_unattended(Nanoseconds time) override {
    sim::Simulator& simulator = stored_->simulator();
    return simulator.run(std::max(to_cycles(time, simulator.clock()->rate), Cycles{1})).state == sim::RunState::running;
  }

 private:
  std::unique_ptr<sim::StoredSimulator> stored_;
  Nanoseconds paced_until_;
};

}  // namespace

std::unique_ptr<Backend> board_backend(boards::BoardDevice& board) { return std::make_unique<BoardBackend>(board); }

std::unique_ptr<Backend> simulator_backend() { return std::make_unique<SimulatorBackend>(); }

bool simulator_exists() { return sim::StoredSimulator::exists(StateFolder(StateScope::user)); }

}  // namespace aieutil::cmd
