#include <unistd.h>

#include <set>

#include "base/stop_signals.hpp"
#include "measure/configure/configure.hpp"
#include "measure/profile/poller.hpp"
#include "measure/staging/staging.hpp"
#include "measure/trace/movers.hpp"

namespace aieutil::configure {
namespace {

std::set<Resource> resources_of(const Ledger& ledger) {
  std::set<Resource> held;
  if (ledger.profile) held.insert(ledger.profile->holdings.resources.begin(), ledger.profile->holdings.resources.end());
  if (ledger.trace) held.insert(ledger.trace->holdings.resources.begin(), ledger.trace->holdings.resources.end());
  return held;
}

/// A part that replaces another takes over its reservations, so each must be freed by only one of them.
Holdings without(Holdings holdings, const std::set<Resource>& kept) {
  std::erase_if(holdings.resources, [&](Resource resource) { return kept.contains(resource); });
  return holdings;
}

/// Applies a staged configuration in place of the one in force, and can undo that if it fails at any step.
class Transition {
 public:
  Transition(Ledger before, Device& device, LedgerStore& store)
      : before_(std::move(before)), device_(device), store_(store) {}

  [[nodiscard]] Staged& staged() { return staged_; }

  /// Returns the new ledger. Its leftovers, the resources of what was replaced, have yet to be freed.
  Ledger carry_out(Ledger after, const Geometry& geometry) {
    abandon(after, staged_.profile.has_value(), staged_.trace.has_value());
    std::vector<Leftover> replaced = std::exchange(after.leftovers, {});
    if (!replaced.empty()) remove(replaced, after, geometry);
    save_in_case_of_kill(after, true, replaced);
    written_ = true;
    if (staged_.trace) trace_setup::start_movers(staged_.trace->setup, device_);
    for (const Changes& changes : staged_.changes) {
      for (const DescriptorWrite& write : changes.descriptors) {
        device_.write_descriptor(write.tile, write.index, write.descriptor, write.buffer);
      }
      apply_writes(changes.writes, device_);
    }
    if (staged_.profile) profile::mark_start((after.profile = staged_.profile)->setup, device_);
    if (staged_.trace) trace_setup::measure_timer_offsets((after.trace = staged_.trace)->setup, device_);

    after.newest = staged_.profile ? Purpose::profile : Purpose::trace;

    // What is in force keeps its resources; those of the old parts and of a timer sync go back.
    std::set<Resource> kept = resources_of(after);
    for (const Changes& changes : staged_.changes)
      replaced.push_back({.holdings = {.resources = changes.holdings.resources}});
    for (const Leftover& old : replaced) {
      const Holdings rest = without(old.holdings, kept);
      kept.insert(rest.resources.begin(), rest.resources.end());
      if (!rest.resources.empty() || !rest.buffers.empty()) after.leftovers.push_back({.holdings = rest});
    }
    save_ledger(after, store_);
    return after;
  }

  /// A trace that was being replaced cannot be resumed: it has been stopped, and its buffers are spoilt.
  [[nodiscard]] bool has_ended_trace() const { return restore_ && staged_.trace && before_.trace; }

  void roll_back() {
    Ledger back = before_;
    back.leftovers = new_leftovers(written_);
    if (restore_) back.leftovers.push_back({.holdings = {.undo = *restore_}});
    if (back.leftovers.empty()) save_ledger(back, store_);
    clear_leftovers(back, device_, store_);
    if (has_ended_trace()) take_off(Purpose::trace, device_, store_);
  }

 private:
  /// Takes the replaced parts out of the registers. They keep their reservations and buffers.
  void remove(std::vector<Leftover>& replaced, const Ledger& staying, const Geometry& geometry) {
    std::vector<RegisterWrite> restore = writes_that_restore(replaced, geometry);
    save_in_case_of_kill(staying, false, replaced);
    restore_ = std::move(restore);
    for (Leftover& old : replaced) {
      if (old.trace) trace_setup::retire(*old.trace, device_);
      apply_writes(old.holdings.undo, device_);
      old = {.holdings = {.resources = old.holdings.resources, .buffers = old.holdings.buffers}};
    }
  }

  void save_in_case_of_kill(Ledger staying, bool with_new_writes, const std::vector<Leftover>& replaced) {
    staying.leftovers = new_leftovers(with_new_writes);
    staying.leftovers.insert(staying.leftovers.end(), replaced.begin(), replaced.end());
    save_ledger(staying, store_);
  }

  /// What the staged changes hold that the earlier ledger does not, last first.
  [[nodiscard]] std::vector<Leftover> new_leftovers(bool with_writes) const {
    const std::set<Resource> earlier = resources_of(before_);
    std::vector<Leftover> leftovers;
    for (const Changes& changes : staged_.changes) {
      Leftover leftover{.holdings = without(changes.holdings, earlier)};
      if (!with_writes) leftover.holdings.undo.clear();
      if (with_writes && staged_.trace && !changes.holdings.buffers.empty()) leftover.trace = staged_.trace->setup;
      leftovers.insert(leftovers.begin(), std::move(leftover));
    }
    return leftovers;
  }

  /// What puts the replaced parts' registers back in force after their undoing.
  [[nodiscard]] std::vector<RegisterWrite> writes_that_restore(const std::vector<Leftover>& replaced,
                                                               const Geometry& geometry) {
    Staging journal(device_, geometry, Staging::Mode::dry_run);
    for (const Leftover& old : replaced) {
      for (const RegisterWrite& write : old.holdings.undo)
        journal.mask_write(write.tile, write.offset, write.mask, write.value);
    }
    return journal.finish().holdings.undo;
  }

  Ledger before_;
  Device& device_;
  LedgerStore& store_;
  Staged staged_;
  /// Set once the replaced parts have been touched.
  std::optional<std::vector<RegisterWrite>> restore_;
  bool written_ = false;
};

/// The saved ledger, rid of what a reload or a killed command left.
Ledger tidy_ledger(Device& device, LedgerStore& store) {
  Ledger ledger = load_ledger(store);
  ledger.require_no_recorder();
  const std::optional<LoadedDesign> loaded = device.loaded_design();
  if (is_stale(ledger, loaded)) abandon(ledger, true, true);
  clear_leftovers(ledger, device, store);
  if (ledger.is_empty()) ledger = {};
  if (loaded) ledger.design_identity = loaded->identity;
  return ledger;
}

}  // namespace

std::optional<Ledger> install(const Plan& plan, const Design& design, bool keep_design, const Options& options,
                              Device& device, LedgerStore& store, Diagnostics& diagnostics) {
  const StopSignals undisturbed;
  Ledger ledger = tidy_ledger(device, store);
  const DeviceStep step(device);
  const Plan whole = with_room_for_trace(plan, design, options, ledger, device, diagnostics);
  Transition transition(ledger, device, store);
  if (!whole.profile || !whole.trace) hand_over(ledger, whole.profile ? Purpose::profile : Purpose::trace, device);
  if (keep_design) ledger.design = design;
  ledger.recorder = options.recording ? std::optional(::getpid()) : std::nullopt;
  try {
    {
      Staging staging(device, design.geometry, Staging::Mode::apply);
      stage(whole, design, options, ledger, staging, transition.staged(), diagnostics);
    }
    if (!diagnostics.has_errors()) ledger = transition.carry_out(ledger, design.geometry);
  } catch (const Error& failure) {
    try {
      transition.roll_back();
    } catch (const Error& second) {
      throw Error("{}; and {}; run 'aieutil configure --off'", failure.what(), second.what());
    }
    if (transition.has_ended_trace())
      throw Error("{}; the earlier trace had already been ended, and is now off", failure.what());
    throw;
  }
  if (diagnostics.has_errors()) {
    transition.roll_back();
    return std::nullopt;
  }
  clear_leftovers(ledger, device, store);
  return ledger;
}

Staged rehearse(const Plan& plan, const Design& design, const Options& options, Device* device, const Ledger& ledger,
                Diagnostics& diagnostics) {
  Staged staged;
  if (device == nullptr) {
    Staging staging(design.geometry);
    if (design.compiled && plan.trace) assume_design(*design.compiled, design.partition, staging);
    stage(plan, design, options, {}, staging, staged, diagnostics);
    return staged;
  }
  const DeviceStep step(*device);
  Staging staging(*device, design.geometry, Staging::Mode::dry_run);
  stage(with_room_for_trace(plan, design, options, ledger, *device, diagnostics), design, options, ledger, staging,
        staged, diagnostics);
  return staged;
}

}  // namespace aieutil::configure
