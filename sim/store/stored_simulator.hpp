#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/state_folder.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::sim {

/// The simulator that lasts from one command to the next, with its ledger text, in one file that is only ever
/// replaced whole. A command works on a copy in memory, and nothing of its work is kept until `commit`.
///
/// A command that changes the simulator calls `lock` first and `commit` last. One that runs for long may `unlock` in
/// between, and goes on with its copy. If another command commits meanwhile, that one's state stands.
class StoredSimulator final : public LedgerStore {
 public:
  /// Only looks for the file.
  [[nodiscard]] static bool exists(const StateFolder& folder);
  /// Stores a newly loaded simulator, with no ledger, whatever was there.
  static void replace(const StateFolder& folder, const Simulator& simulator);
  /// False if there was none.
  static bool remove(const StateFolder& folder);

  /// Reads the state without waiting for anyone. Throws if there is none or it is damaged.
  explicit StoredSimulator(StateFolder folder);

  /// The same object for as long as this one lives.
  [[nodiscard]] Simulator& simulator() { return *simulator_; }

  /// Also takes on what others have committed since, unless this copy has changes of its own.
  void lock() override;
  void unlock() override;
  [[nodiscard]] std::optional<std::string> load() override { return ledger_; }
  void save(std::optional<std::string> text) override;

  /// Stores the changes, if there are any, under the lock. False, and nothing is stored, if another command has
  /// committed since this copy was read.
  [[nodiscard]] bool commit();

 private:
  [[nodiscard]] bool has_changes() const;
  void take(const std::optional<std::string>& file);

  StateFolder folder_;
  FileDescriptor lock_;
  std::unique_ptr<Simulator> simulator_;
  std::optional<std::string> ledger_;
  /// The header of the file that this copy came from, which has its checksum.
  std::string header_;
  std::uint64_t stored_revision_ = 0;
  bool ledger_changed_ = false;
};

}  // namespace aieutil::sim
