#include "sim/store/stored_simulator.hpp"

#include <bit>
#include <cstring>

#include "sim/model/archive.hpp"

namespace aieutil::sim {
namespace {

constexpr std::string_view state_name = "simulator";
constexpr std::string_view file_format = "aieutil simulator 1";

/// It finds damage, not forgery: whoever can write the file is its owner. Eight bytes at a time, for long traces.
std::uint64_t checksum_of(std::string_view bytes) {
  std::uint64_t sum = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = std::rotl((sum ^ word) * 0x9E3779B97F4A7C15, 29);
  }
  return sum;
}

std::string header_for(std::string_view body) { return fmt::format("{} {:016x}\n", file_format, checksum_of(body)); }

std::string header_of(const std::optional<std::string>& file) {
  return file ? file->substr(0, header_for("").size()) : "";
}

struct Body {
  std::optional<std::string> ledger;
  std::string simulator;

  static void saved(auto& self, auto& archive) { archive(self.ledger, self.simulator); }
};

/// Gives the new file's header. The caller holds the lock.
std::string write_state(const StateFolder& folder, const Simulator& simulator, std::optional<std::string> ledger) {
  StateWriter writer;
  writer.put(Body{.ledger = std::move(ledger), .simulator = simulator.save()});
  std::string file = writer.take();
  std::string header = header_for(file);
  folder.replace(state_name, file.insert(0, header));
  return header;
}

}  // namespace

bool StoredSimulator::exists(const StateFolder& folder) { return folder.has(state_name); }

void StoredSimulator::replace(const StateFolder& folder, const Simulator& simulator) {
  const FileDescriptor lock = folder.lock(state_name);
  write_state(folder, simulator, std::nullopt);
}

bool StoredSimulator::remove(const StateFolder& folder) {
  if (!exists(folder)) return false;
  const FileDescriptor lock = folder.lock(state_name);
  folder.remove(state_name);
  return true;
}

StoredSimulator::StoredSimulator(StateFolder folder) : folder_(std::move(folder)) { take(folder_.read(state_name)); }

void StoredSimulator::take(const std::optional<std::string>& file) {
  if (!file) throw DesignGone("no simulator is loaded; 'aieutil sim load pipeline' makes one");
  try {
    const std::string header = header_of(file);
    const std::string_view rest = std::string_view(*file).substr(header.size());
    require_intact(header == header_for(rest));
    Body body = StateReader(rest).get<Body>();
    if (simulator_) {
      simulator_->adopt(body.simulator);
    } else {
      simulator_ = Simulator::restore(body.simulator);
    }
    ledger_ = std::move(body.ledger);
    header_ = header;
  } catch (const Error& error) {
    throw Error("{}: {}; 'aieutil sim load' replaces it and 'aieutil sim reset' removes it",
                folder_.path_of(state_name), error.what());
  }
  stored_revision_ = simulator_->revision();
}

bool StoredSimulator::has_changes() const { return ledger_changed_ || simulator_->revision() != stored_revision_; }

void StoredSimulator::lock() {
  if (lock_) return;
  lock_ = folder_.lock(state_name);
  if (has_changes()) return;
  const std::optional<std::string> file = folder_.read(state_name);
  if (header_of(file) != header_) take(file);
}

void StoredSimulator::unlock() { lock_ = {}; }

void StoredSimulator::save(std::optional<std::string> text) {
  ledger_changed_ |= text != ledger_;
  ledger_ = std::move(text);
}

bool StoredSimulator::commit() {
  if (!has_changes()) return true;
  const FileDescriptor own_lock = lock_ ? FileDescriptor{} : folder_.lock(state_name);
  if (header_of(folder_.read(state_name)) != header_) return false;
  header_ = write_state(folder_, *simulator_, ledger_);
  stored_revision_ = simulator_->revision();
  ledger_changed_ = false;
  return true;
}

}  // namespace aieutil::sim
