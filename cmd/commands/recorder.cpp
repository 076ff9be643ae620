#include "commands/recorder.hpp"

#include <unistd.h>

#include "base/json_mapping.hpp"
#include "commands/planning.hpp"
#include "configure/install.hpp"
#include "configure/removal.hpp"
#include "diagnosis/verdict_plan.hpp"
#include "status/platform_report.hpp"

namespace aieutil::cmd {

Recorder::Recorder(const Invocation& invocation, Settings settings, capture::Hints hints,
                   std::optional<Nanoseconds> duration, Backend& backend, capture::CaptureWriter& writer)
    : invocation_(invocation),
      settings_(std::move(settings)),
      hints_(std::move(hints)),
      duration_(duration),
      backend_(backend),
      writer_(writer) {}

bool Recorder::start(Diagnostics& diagnostics) {
  Device& device = backend_.device();
  LedgerStore& store = backend_.store();
  const Design design = loaded_design_of(device, hints_);
  const std::optional<Clock> clock = best_clock(hints_, &device, design);
  const status::Wiring wiring = status::read_wiring(device, design);
  const Plan plan = settings_.found ? plan_at(clock, settings_, design, diagnostics)
                                    : Plan{.profile = diagnosis::verdict_plan(design, wiring)};
  if (!settings_.found && plan.profile->entries.empty()) {
    diagnostics.error(
        {}, "the design names no kernel or port to measure; give its xclbin with --design, or tiles with --set");
  }
  if (diagnostics.has_errors()) return false;

  const configure::Ledger earlier = configure::load_ledger(store);
  earlier.require_no_recorder();
  if (!earlier.recorder && (earlier.profile || earlier.trace) && !is_stale(earlier, device.loaded_design()))
    replaced_ = earlier;
  configured_ = true;
  configure::take_off(std::nullopt, device, store);
  configure::Options options = configure_options_from(invocation_.arguments, &backend_);
  options.recording = true;
  std::optional<configure::Ledger> ledger =
      configure::install(plan, design, hints_.design != nullptr, options, device, store, diagnostics);
  if (!ledger) return false;

  writer_.manifest().clock = clock;
  writer_.discard_readings();
  writer_.replace(capture::platform_file, to_json(status::describe_platform(device, backend_.readiness())));
  recording_.emplace(device, std::move(*ledger), design, wiring, duration_, writer_);
  configure::save_ledger(recording_->ledger(), store);
  began_ = device.uptime();
  recording_->poll();
  return true;
}

std::optional<Nanoseconds> Recorder::next_wait() {
  const Nanoseconds wait = recording_->time_to_next_poll();
  if (!duration_) return wait;
  const Nanoseconds rest = began_ + *duration_ - backend_.device().uptime();
  return rest > Nanoseconds{0} ? std::optional(std::min(wait, rest)) : std::nullopt;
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

void Recorder::restore() {
  if (!std::exchange(configured_, false)) return;
  Device& device = backend_.device();
  LedgerStore& store = backend_.store();
  const configure::Ledger present = configure::load_ledger(store);
  // Someone has taken over with `configure --off`, and what is there now is theirs.
  if (!present.is_empty() && present.recorder != ::getpid() && (present.profile || present.trace)) return;
  configure::take_off(std::nullopt, device, store);
  if (!replaced_ || is_stale(*replaced_, device.loaded_design())) return;

  Diagnostics diagnostics;
  const Design design = replaced_->design ? *replaced_->design : loaded_design_of(device, {});
  const bool back =
      configure::install(replaced_->plan(), design, replaced_->design.has_value(),
                         configure_options_from(invocation_.arguments, &backend_), device, store, diagnostics)
          .has_value();
  invocation_.tell(Severity::warning, back ? "what 'configure' had set up is in force again, and starts from now"
                                           : "what 'configure' had set up was taken off; configure again");
}

}  // namespace aieutil::cmd
