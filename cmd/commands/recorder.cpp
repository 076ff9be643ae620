#include "commands/recorder.hpp"

#include <unistd.h>

#include "analysis/diagnosis/verdict_plan.hpp"
#include "base/json.hpp"
#include "commands/planning.hpp"
#include "measure/configure/configure.hpp"
#include "measure/readings/readings.hpp"

namespace aieutil::cmd {

Recorder::Recorder(const Invocation& invocation, Settings settings, capture::Hints hints,
                   std::optional<Nanoseconds> duration, Backend& backend, capture::CaptureWriter& writer)
    : invocation_(invocation),
      settings_(std::move(settings)),
      hints_(std::move(hints)),
      duration_(duration),
      backend_(backend),
      writer_(writer) {}

capture::Hints Recorder::hints_for(Earlier earlier) {
  capture::Hints hints = hints_;
  if (earlier == Earlier::replaced && writer_.folders().size() == 1) return hints;
  const std::optional<LoadedDesign> loaded = backend_.device().loaded_design();
  if (loaded && !loaded->metadata.empty()) hints.designs.clear();
  return hints;
}

void Recorder::open_capture(Earlier earlier, const Design& design, const capture::Hints& hints) {
  Device& device = backend_.device();
  earlier == Earlier::kept ? writer_.add_design() : writer_.discard_readings();
  capture::Manifest& manifest = writer_.manifest();
  manifest.clock = best_clock(hints, &device, design);
  manifest.notes = device.loaded_design().value_or(LoadedDesign{}).all_notes(!hints.designs.empty());
  if (!hints.designs.empty() && writer_.folders().size() > 1)
    manifest.notes.emplace_back("the names are those of --design, which may not be this design's");
  writer_.replace(capture::platform_file, to_json(status::describe_platform(device, backend_.readiness())));
}

void Recorder::read_remains() {
  Device& device = backend_.device();
  const Design design = loaded_design_of(device, hints_);
  const status::Routes routes = status::read_routes(device, design);
  open_capture(Earlier::replaced, design, hints_);
  record::Recording(device, {}, design, routes, std::nullopt, writer_).finish();
}

bool Recorder::start(Earlier earlier, Diagnostics& diagnostics) {
  Device& device = backend_.device();
  LedgerStore& store = backend_.store();
  const capture::Hints hints = hints_for(earlier);
  const Design design = loaded_design_of(device, hints);
  const std::optional<Clock> clock = best_clock(hints, &device, design);
  const status::Routes routes = status::read_routes(device, design);
  const Plan plan = settings_.found ? plan_at(clock, settings_, design, diagnostics)
                                    : Plan{.profile = diagnosis::verdict_plan(design, routes)};
  if (!settings_.found && plan.profile->entries.empty()) {
    diagnostics.error(
        {}, "the design names no kernel or port to measure; give its xclbin with --design, or tiles with --set");
  }
  if (diagnostics.has_errors()) return false;

  const configure::Ledger present = configure::load_ledger(store);
  present.require_no_recorder();
  if (!present.recorder && (present.profile || present.trace) && !is_stale(present, device.loaded_design()))
    replaced_ = present;
  configured_ = true;
  configure::take_off(std::nullopt, device, store);
  configure::Options options = configure_options_from(invocation_.arguments, &backend_);
  options.recording = true;
  std::optional<configure::Ledger> ledger =
      configure::install(plan, design, !hints.designs.empty(), options, device, store, diagnostics);
  if (!ledger) return false;

  open_capture(earlier, design, hints);
  recording_.emplace(device, std::move(*ledger), design, routes, duration_, writer_);
  configure::save_ledger(recording_->ledger(), store);
  driver_keeps_dumps_ = backend_.keep_timeout_dumps();
  if (writer_.folders().size() == 1) began_ = device.uptime();
  recording_->poll();
  return true;
}

bool Recorder::is_out_of_time() { return duration_ && began_ && backend_.device().uptime() >= *began_ + *duration_; }

std::optional<Nanoseconds> Recorder::next_wait() {
  const Nanoseconds wait = recording_->time_to_next_poll();
  if (!duration_) return wait;
  const Nanoseconds rest = *began_ + *duration_ - backend_.device().uptime();
  return rest > Nanoseconds{0} ? std::optional(std::min(wait, rest)) : std::nullopt;
}

bool Recorder::save_timeout_dump() {
  try {
    return driver_keeps_dumps_ && recording_->keep_if_from_timeout(backend_.take_core_dump());
  } catch (const Error& error) {
    writer_.manifest().notes.push_back(fmt::format("if a job timed out, its dump is lost: {}", error.what()));
    return false;
  }
}

void Recorder::finish() {
  recording_->finish();
  stop();
}

void Recorder::salvage() {
  if (!recording_) return;
  recording_->salvage();
  stop();
}

void Recorder::stop() {
  const configure::Ledger ledger = recording_->ledger();
  recording_.reset();
  // Taking a trace off depends on whether it has been stopped.
  if (configure::load_ledger(backend_.store()).recorder == ledger.recorder)
    configure::save_ledger(ledger, backend_.store());
}

void Recorder::take_off() {
  if (!configured_) return;
  LedgerStore& store = backend_.store();
  const configure::Ledger present = configure::load_ledger(store);
  // Someone has taken over with `configure --off`, and what is there now is theirs.
  if (!present.is_empty() && present.recorder != ::getpid() && (present.profile || present.trace)) {
    replaced_.reset();
  } else {
    configure::take_off(std::nullopt, backend_.device(), store);
  }
  configured_ = false;
}

void Recorder::put_back() {
  Device& device = backend_.device();
  const std::optional<configure::Ledger> replaced = std::exchange(replaced_, std::nullopt);
  if (!replaced || is_stale(*replaced, device.loaded_design())) return;

  Diagnostics diagnostics;
  const Design design = replaced->design ? *replaced->design : loaded_design_of(device, {});
  const bool back = configure::install(replaced->plan(), design, replaced->design.has_value(),
                                       configure_options_from(invocation_.arguments, &backend_), device,
                                       backend_.store(), diagnostics)
                        .has_value();
  invocation_.tell(Severity::warning, back ? "what 'configure' had set up is in force again, and starts from now"
                                           : "what 'configure' had set up was taken off; configure again");
}

}  // namespace aieutil::cmd
