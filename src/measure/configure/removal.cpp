#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "base/stop_signals.hpp"
#include "measure/configure/configure.hpp"
#include "measure/staging/event_routing.hpp"
#include "measure/staging/staging.hpp"

namespace aieutil::configure {
namespace {

/// Cleaning up must get as far as it can: each action has a second try, and a failure does not stop the rest.
class Persistence {
 public:
  bool attempt(const std::function<void()>& action) {
    for (int tries = 2; tries > 0; --tries) {
      try {
        action();
        return true;
      } catch (const DesignGone&) {
        throw;
      } catch (const Error& error) {
        if (tries == 1 && !first_failure_) first_failure_ = error.what();
      }
    }
    return false;
  }

  void report() const {
    if (first_failure_) throw Error("the configuration could not be taken off completely: {}", *first_failure_);
  }

 private:
  std::optional<std::string> first_failure_;
};

void release_buffers(const std::vector<HeldBuffer>& buffers, Device& device, Persistence& persistence) {
  for (const HeldBuffer buffer : buffers) persistence.attempt([&] { device.release_buffer(buffer.id); });
}

/// False if the array could not be reached at all, so that a later command may do better.
bool restore_array(Ledger& ledger, Device& device, Persistence& persistence) {
  std::optional<DeviceStep> step;
  if (!persistence.attempt([&] { step.emplace(device); })) return false;
  for (Leftover& leftover : ledger.leftovers) {
    if (leftover.trace && !persistence.attempt([&] { trace_setup::retire(*leftover.trace, device); })) {
      std::ranges::copy(std::exchange(leftover.holdings.buffers, {}), std::back_inserter(ledger.pinned));
    }
    for (const RegisterWrite& write : leftover.holdings.undo)
      persistence.attempt([&] { apply_writes({&write, 1}, device); });
    for (const Resource resource : leftover.holdings.resources) persistence.attempt([&] { device.free(resource); });
    release_buffers(leftover.holdings.buffers, device, persistence);
  }
  return true;
}

}  // namespace

void clear_leftovers(Ledger& ledger, Device& device, LedgerStore& store) {
  if (ledger.leftovers.empty() && ledger.pinned.empty()) return;
  const StopSignals undisturbed;
  Persistence persistence;
  bool gone = false;
  bool cleared = persistence.attempt([&] { gone = is_stale(ledger, device.loaded_design()); });
  try {
    if (cleared && !gone) cleared = restore_array(ledger, device, persistence);
  } catch (const DesignGone&) {
    gone = true;
  }
  if (gone) {
    ledger.leftovers.push_back({.holdings = {.buffers = std::exchange(ledger.pinned, {})}});
    for (const Leftover& leftover : ledger.leftovers) release_buffers(leftover.holdings.buffers, device, persistence);
  }
  if (cleared) ledger.leftovers.clear();
  persistence.attempt([&] { save_ledger(ledger, store); });
  persistence.report();
}

void abandon(Ledger& ledger, bool profile, bool trace) {
  const bool both = profile && trace && ledger.profile && ledger.trace;
  if (profile && ledger.profile) {
    ledger.leftovers.push_back({.holdings = std::move(ledger.profile->holdings)});
    ledger.profile.reset();
  }
  if (trace && ledger.trace) {
    ledger.leftovers.push_back(
        {.holdings = std::move(ledger.trace->holdings), .trace = std::move(ledger.trace->setup)});
    ledger.trace.reset();
  }
  if (both && ledger.newest == Purpose::trace) std::swap(ledger.leftovers.back(), *(ledger.leftovers.end() - 2));
}

void hand_over(Ledger& ledger, Purpose leaving, Device& device) {
  if (!ledger.profile || !ledger.trace) return;
  Holdings& of_profile = ledger.profile->holdings;
  Holdings& of_trace = ledger.trace->holdings;
  const DeviceStep step(device);
  hand_over_shared_settings(device, ledger.trace->setup.geometry, leaving == Purpose::profile ? of_profile : of_trace,
                            leaving == Purpose::profile ? of_trace : of_profile);
}

Plan take_off(std::optional<Purpose> part, Device& device, LedgerStore& store) {
  Ledger ledger = load_ledger(store);
  Plan removed = ledger.plan();
  if (part && !is_stale(ledger, device.loaded_design())) {
    if (*part == Purpose::profile) removed.trace.reset();
    if (*part == Purpose::trace) removed.profile.reset();
    hand_over(ledger, *part, device);
  }
  abandon(ledger, removed.profile.has_value(), removed.trace.has_value());
  ledger.recorder.reset();
  // Even an empty ledger is saved, which gives back any buffer of a command that was killed before it could save.
  if (ledger.leftovers.empty()) save_ledger(ledger, store);
  clear_leftovers(ledger, device, store);
  return removed;
}

}  // namespace aieutil::configure
