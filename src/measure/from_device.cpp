#include "measure/from_device.hpp"

#include <algorithm>
#include <mutex>

#include "arch/event_meaning.hpp"
#include "base/spool.hpp"
#include "base/stop_signals.hpp"
#include "boards/readiness.hpp"
#include "formats/design/design_file.hpp"
#include "measure/profile/poller.hpp"
#include "measure/readings/readings.hpp"

namespace aieutil::capture {
namespace {

constexpr std::string_view no_design = "no design is loaded on this device; start the application first";

class DeviceReader {
 public:
  DeviceReader(Device& device, LedgerStore& store, const DeviceRequest& request)
      : device_(device), store_(store), request_(request) {}

  Capture read() {
    learn_context();
    take(Part::profile, &DeviceReader::read_profile);
    if (request_.window && !capture_.profile && !failed(Part::profile)) wait_out(*request_.window, nullptr);
    take(Part::trace, &DeviceReader::read_trace);
    if (lock_ || request_.window) request_.commit();
    if (state_at_stop_) take(Part::trace, &DeviceReader::see_if_graph_runs_on);
    take(Part::errors, &DeviceReader::read_errors);
    take(Part::timestamps, &DeviceReader::read_timestamps);
    take(Part::clocks, &DeviceReader::read_clocks);
    take(Part::progress, &DeviceReader::read_progress);
    take(Part::state, &DeviceReader::read_state);
    return std::move(capture_);
  }

 private:
  void learn_context() {
    capture_.device = device_.info();
    capture_.context = {.geometry = capture_.device.geometry, .clock = device_.clock()};
    try {
      if (const std::optional<LoadedDesign> loaded = device_.loaded_design()) loaded_ = *loaded;
      capture_.context.design = design_on(device_);
      if (capture_.context.design && !capture_.context.design->has_metadata) {
        const configure::Ledger ledger = configure::load_ledger(store_);
        if (ledger.design && !is_stale(ledger, device_.loaded_design())) {
          capture_.context.design = ledger.design;
          loaded_.note_without_file.reset();
        }
      }
      // The platform's reports are about all designs alike.
      if (request_.wanted != Parts{Part::platform}) capture_.notes = loaded_.all_notes(!request_.hints.designs.empty());
    } catch (const boards::Blocked& blocked) {
      why_no_design_ = blocked.what();
    } catch (const Error& error) {
      // Errors can still be reported, without the kernels' names.
      capture_.notes.push_back(fmt::format("the loaded design is unknown: {}", error.what()));
    }
    if (capture_.context.design) capture_.context.geometry = capture_.context.design->geometry;
    apply_hints(request_.hints, capture_);
  }

  void take(Part part, void (DeviceReader::*reader)()) {
    if (!request_.wanted.contains(part)) return;
    try {
      (this->*reader)();
    } catch (const boards::Blocked& blocked) {
      // What this machine cannot do is no failure of `-r all`.
      capture_.absent[part] = {.reason = blocked.what()};
    } catch (const Error& error) {
      capture_.absent[part] = {.reason = error.what(), .failed = true};
    }
  }

  [[nodiscard]] bool failed(Part part) const {
    return capture_.absent.contains(part) && capture_.absent.at(part).failed;
  }

  [[nodiscard]] configure::Ledger ledger_in_force() {
    configure::Ledger ledger = configure::load_ledger(store_);
    if (is_stale(ledger, device_.loaded_design())) {
      throw Error(
          "the configuration is gone: the design was loaded again since 'configure'. Configure after the "
          "application has loaded it, or use 'aieutil record'");
    }
    if (!ledger.leftovers.empty() && !ledger.profile && !ledger.trace) {
      throw Error("a 'configure' was cut short; run it again, or clean up with 'aieutil configure --off'");
    }
    return ledger;
  }

  /// Only what changes the device takes the lock, so that any user may read.
  [[nodiscard]] configure::Ledger ledger_to_change() {
    if (!lock_) lock_.lock();
    configure::Ledger ledger = ledger_in_force();
    ledger.require_no_recorder();
    return ledger;
  }

  void note_unconfigured(Part part, std::string_view word) {
    capture_.absent[part] = {
        .reason = fmt::format("no {0} is configured on this device; run 'aieutil configure {0}' first", word)};
  }

  /// Ctrl-C ends the window early; what was read until then is still reported.
  void wait_out(Nanoseconds window, profile::Poller* poller) {
    const StopSignals stop;
    const Nanoseconds end = device_.uptime() + window;
    for (Nanoseconds now = device_.uptime(); now < end && stop.received() == 0;) {
      device_.wait(std::min(poller != nullptr ? poller->interval() : window, end - now));
      if (poller != nullptr) poller->poll();
      // A wait shorter than the device can tell would otherwise never end the window.
      now = std::max(device_.uptime(), now + Nanoseconds{1});
    }
  }

  void read_profile() {
    configure::Ledger ledger = ledger_in_force();
    const bool rotates = request_.window && ledger.profile && ledger.profile->setup.rotates();
    if (rotates) ledger = ledger_to_change();
    if (!ledger.profile) return note_unconfigured(Part::profile, "profile");

    profile::ProfileSetup& setup = ledger.profile->setup;
    SpoolOutput log("the profile");
    profile::Poller poller(device_, setup,
                           request_.window ? profile::WindowKind::polled : profile::WindowKind::since_configure, log,
                           request_.window);
    if (rotates) configure::save_ledger(ledger, store_);
    poller.poll();
    if (request_.window) wait_out(*request_.window, &poller);
    poller.finish();
    capture_.profile = {log.finish()};
  }

  void read_trace() {
    configure::Ledger ledger = ledger_in_force();
    const bool running = ledger.trace && !ledger.trace->setup.stopped;
    if (running && request_.leave_trace_running) {
      capture_.absent[Part::trace] = {.reason = "the trace is left running; '-r trace' stops and reads it"};
      return;
    }
    if (running) ledger = ledger_to_change();
    if (!ledger.trace) return note_unconfigured(Part::trace, "trace");

    if (running && !trace_setup::is_in_force(ledger.trace->setup, device_)) {
      throw Error(
          "the trace's configuration is gone: the design was loaded again, or another program has set the "
          "trace units; run 'aieutil configure trace' again");
    }
    const StopSignals undisturbed;
    capture_.trace = trace_setup::stop_and_read(ledger.trace->setup, device_);
    if (running && capture_.context.design) {
      const status::ArraySnapshot snapshot = status::take_snapshot(device_, *capture_.context.design);
      if (!diagnosis::has_ended(snapshot)) ledger.trace->setup.state_at_stop = diagnosis::digest_of(snapshot);
    }
    if (running) configure::save_ledger(ledger, store_);
    if (capture_.context.design) state_at_stop_ = ledger.trace->setup.state_at_stop;
  }

  void see_if_graph_runs_on() {
    capture_.snapshots = diagnosis::observe(device_, *capture_.context.design);
    capture_.trace->stopped_early = diagnosis::shows_progress(capture_.snapshots) ||
                                    diagnosis::digest_of(capture_.snapshots.back()) != state_at_stop_;
  }

  void read_errors() { capture_.errors = device_.error_log(); }

  /// Null, with the part noted as absent, if none is loaded.
  [[nodiscard]] const Design* design_for(Part part) {
    if (!capture_.context.design) capture_.absent[part] = {.reason = why_no_design_};
    return capture_.context.design ? &*capture_.context.design : nullptr;
  }

  void read_timestamps() {
    const Design* design = design_for(Part::timestamps);
    if (design == nullptr) return;
    const configure::Ledger ledger = configure::load_ledger(store_);
    capture_.timestamps = timestamps::read_from_device(
        device_, *design, ledger.trace ? ledger.trace->setup.timer_reference : std::nullopt);
  }

  /// One sample places the errors among the tiles' events, on the timer that those are counted by.
  void read_clocks() {
    const bool has_stamps = capture_.timestamps && !capture_.timestamps->buffers.empty();
    if (!capture_.context.design || !(capture_.trace || capture_.profile || has_stamps)) return;
    const configure::Ledger ledger = configure::load_ledger(store_);
    std::optional<Unit> reference = ledger.trace ? ledger.trace->setup.timer_reference : std::nullopt;
    if (!reference && has_stamps) reference = capture_.timestamps->reference;
    const Unit never_gated{.tile = {.column = capture_.context.design->partition.first}, .module = Module::interface};
    capture_.clock_samples = {host_spans::sample_clocks(device_, reference.value_or(never_gated))};
  }

  void read_progress() {
    const Design* design = design_for(Part::progress);
    if (design == nullptr) return;
    if (!capture_.routes) capture_.routes = status::read_routes(device_, *design);
    if (capture_.snapshots.empty()) capture_.snapshots = diagnosis::observe(device_, *design);
  }

  void read_state() {
    const Design* design = design_for(Part::state);
    if (design == nullptr) return;
    if (capture_.snapshots.empty()) capture_.snapshots.push_back(status::take_snapshot(device_, *design));
    if (!capture_.routes) capture_.routes = status::read_routes(device_, *design);
  }

  Device& device_;
  LedgerStore& store_;
  const DeviceRequest& request_;
  Capture capture_;
  LoadedDesign loaded_;
  std::string why_no_design_{no_design};
  std::optional<std::uint64_t> state_at_stop_;
  std::unique_lock<LedgerStore> lock_{store_, std::defer_lock};
};

}  // namespace

std::optional<Design> design_on(Device& device, const std::vector<SharedSource>& files) {
  const std::optional<LoadedDesign> loaded = device.loaded_design();
  if (!loaded) return std::nullopt;
  const std::optional<Geometry> geometry = device.info().geometry;
  std::optional<Design> told;
  if (!files.empty()) told = read_design(files, loaded->partition, geometry);
  if (!loaded->metadata.empty() && !(told && told->has_metadata)) {
    Design own = parse_design_metadata(loaded->metadata, "the device", loaded->partition, geometry);
    return told ? read_design(files, std::move(own)) : own;
  }
  if (told && !told->array_is_guessed) return told;
  if (!geometry)
    throw Error("the device tells neither its design nor the shape of its array; give the xclbin with --design");
  return bare_design(*geometry, loaded->partition);
}

void add_simulated_trace(std::vector<SharedSource> buffers, Capture& capture) {
  if (buffers.empty() || !capture.context.design) return;
  capture.absent.erase(Part::trace);
  TraceRecording& trace = capture.trace.emplace();
  for (SharedSource& buffer : buffers) trace.buffers.push_back({.bytes = std::move(buffer), .binary = true});
  Design& design = *capture.context.design;
  for (TracedUnit& unit : design.trace_units) {
    for (TraceSlot& slot : unit.slots) {
      const EventKind kind = meaning_of(events_of(design.geometry.generation, slot.source).name_of(slot.id)).kind;
      if (kind == EventKind::vector || kind == EventKind::memory_stall) slot.id = event_none;
    }
  }
}

Capture read_device(Device& device, LedgerStore& store, const DeviceRequest& request) {
  return DeviceReader(device, store, request).read();
}

}  // namespace aieutil::capture
