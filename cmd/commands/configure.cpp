#include "measure/configure/configure.hpp"
#include "backend/machine.hpp"
#include "base/json.hpp"
#include "commands/commands.hpp"
#include "commands/planning.hpp"
#include "console/destination.hpp"
#include "formats/design/design_file.hpp"
#include "measure/profile/poller.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::cmd {
namespace {

using configure::Outcome;

class Configuration {
 public:
  Configuration(Invocation& invocation, bool wants_changes)
      : arguments_(invocation.arguments),
        request_(settings_request_from(arguments_)),
        wants_changes_(wants_changes),
        machine_(invocation.environment.kernel, arguments_.value("sysroot")) {}

  [[nodiscard]] configure::Summary& summary() { return summary_; }

  void run() {
    hints_ = hints_from(arguments_);
    summary_.part = request_.purpose;
    if (arguments_.has("off")) return take_off();
    if (arguments_.has("show")) return show();
    const Settings settings = read_settings(request_, summary_.diagnostics);
    summary_.ini = settings.file;
    if (arguments_.has("dry-run")) return rehearse(settings);
    apply(settings);
  }

 private:
  Device& open_device() {
    backend_ = machine_.open(arguments_);
    hints_ = with_design_of(*backend_, std::move(hints_));
    summary_.device = backend_->device().info();
    return backend_->device();
  }

  /// False if a diagnostic is an error.
  bool make_plan_for(Design design, Device* device, const Settings& settings) {
    summary_.design = std::move(design);
    summary_.plan =
        plan_at(best_clock(hints_, device, *summary_.design), settings, *summary_.design, summary_.diagnostics);
    return !summary_.diagnostics.has_errors();
  }

  void apply(const Settings& settings) {
    Device& device = open_device();
    const std::lock_guard lock(backend_->store());
    if (!make_plan_for(loaded_design_of(device, hints_), &device, settings)) return;
    const std::optional<configure::Ledger> ledger = configure::install(
        summary_.plan, *summary_.design, !hints_.designs.empty(), configure_options_from(arguments_, backend_.get()),
        device, backend_->store(), summary_.diagnostics);
    if (!ledger) return;
    backend_->commit();
    if (summary_.plan.trace) summary_.trace = ledger->trace->setup;
    summary_.outcome = Outcome::applied;
  }

  [[nodiscard]] Design design_from_hints() const {
    if (hints_.designs.empty()) return bare_design(*hints_.board, hints_.board->whole_array());
    Design design = read_design(hints_.designs, std::nullopt, hints_.board);
    if (design.array_is_guessed) throw Error("{} does not say which array it is for; add --board", design.source);
    return design;
  }

  void rehearse(const Settings& settings) {
    const bool described = (!hints_.designs.empty() || hints_.board) && !arguments_.has("partition");
    if (!described && !arguments_.has("device") && machine_.device_ids().empty()) {
      throw Error(
          "a dry run needs to know the array: give --design FILE or --board NAME, or load a design on a device");
    }
    Device* device = described && !arguments_.has("device") ? nullptr : &open_device();
    if (!make_plan_for(device == nullptr ? design_from_hints() : loaded_design_of(*device, hints_), device, settings))
      return;

    if (device != nullptr && !backend_->readiness().can(boards::Ability::counters)) device = nullptr;
    configure::Ledger ledger = device == nullptr ? configure::Ledger{} : configure::load_ledger(backend_->store());
    if (device != nullptr && is_stale(ledger, device->loaded_design())) ledger = {};
    configure::Staged staged =
        configure::rehearse(summary_.plan, *summary_.design, configure_options_from(arguments_, backend_.get()), device,
                            ledger, summary_.diagnostics);
    if (summary_.diagnostics.has_errors()) return;
    if (staged.trace) summary_.trace = std::move(staged.trace->setup);
    if (wants_changes_) summary_.changes = std::move(staged.changes);
    summary_.outcome = Outcome::planned;
  }

  void show() {
    Device& device = open_device();
    configure::Ledger ledger = configure::load_ledger(backend_->store());
    if (is_stale(ledger, device.loaded_design())) {
      summary_.diagnostics.warning({}, "the configuration is gone: the design was loaded again since 'configure'");
      ledger = {};
    }
    if (!ledger.leftovers.empty())
      summary_.diagnostics.warning({}, "a command was cut short; 'configure --off' cleans up after it");
    configure::abandon(ledger, request_.purpose == Purpose::trace, request_.purpose == Purpose::profile);
    const bool disturbed =
        (ledger.profile && !profile::disturbed_units(ledger.profile->setup, device).empty()) ||
        (ledger.trace && !ledger.trace->setup.stopped && !trace_setup::is_in_force(ledger.trace->setup, device));
    if (disturbed) summary_.diagnostics.warning({}, "the registers no longer hold all of this; configure again");
    if (ledger.trace && ledger.trace->setup.stopped)
      summary_.diagnostics.note({}, "the trace has been read, which stopped it; 'configure trace' starts a new one");
    summary_.plan = ledger.plan();
    if (ledger.profile || ledger.trace) summary_.design = ledger.design ? *ledger.design : loaded_design_of(device, {});
    if (ledger.trace) summary_.trace = ledger.trace->setup;
    summary_.outcome = Outcome::in_force;
  }

  void take_off() {
    Device& device = open_device();
    backend_->change([&] { summary_.removed = configure::take_off(request_.purpose, device, backend_->store()); });
    summary_.outcome = Outcome::removed;
  }

  const Arguments& arguments_;
  SettingsRequest request_;
  bool wants_changes_;
  capture::Hints hints_;
  Machine machine_;
  std::unique_ptr<Backend> backend_;
  configure::Summary summary_;
};

}  // namespace

void run_configure(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.forbid_with("off", {"show", "dry-run", "ini", "set", "design", "board", "route", "sync-timers"});
  arguments.forbid_with("show", {"dry-run", "ini", "set", "design", "board", "route", "sync-timers"});
  Destination destination(invocation);
  const bool transaction = destination.format() == Format::transaction;
  if (transaction && !arguments.has("dry-run")) throw UsageError("-f transaction needs --dry-run");

  Configuration configuration(invocation, transaction || (arguments.has("dry-run") && arguments.has("verbose")));
  configure::Summary& summary = configuration.summary();
  std::string bytes;
  try {
    configuration.run();
    if (transaction && summary.changes) {
      bytes = configure::transaction_of(*summary.changes, summary.trace ? &*summary.trace : nullptr, *summary.design,
                                        summary.diagnostics);
    }
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // So that JSON carries it too.
    summary.diagnostics.error({}, error.what());
    summary.outcome = Outcome::failed;
  }
  invocation.tell(summary.diagnostics);
  if (summary.outcome == Outcome::failed) invocation.status = exit_failed;
  if (summary.outcome == Outcome::failed && destination.format() != Format::json) return;

  if (!arguments.has("verbose")) summary.changes.reset();
  destination.deliver(Rendering{
      .text = [&](Page& page) { print(summary, page); },
      .data = [&](Output& output) { transaction ? output.write(bytes) : write_json(report_json(summary), output); }});
}

}  // namespace aieutil::cmd
