#include "measure/record/recording.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "formats/status/core_dump.hpp"
#include "formats/timestamps/read.hpp"

namespace aieutil::record {
namespace {

/// The unit whose timer all others are measured against. An interface tile is never gated.
Unit reference_unit(const configure::Ledger& ledger, const Design& design) {
  if (ledger.trace && ledger.trace->setup.timer_reference) return *ledger.trace->setup.timer_reference;
  return {.tile = {.column = design.partition.first}, .module = Module::interface};
}

}  // namespace

bool Recording::Schedule::take(Nanoseconds now) {
  if (now < due) return false;
  due = now + interval;
  return true;
}

Recording::Recording(Device& device, configure::Ledger ledger, Design design, const status::Routes& routes,
                     std::optional<Nanoseconds> duration, capture::CaptureWriter& writer)
    : device_(device),
      ledger_(std::move(ledger)),
      design_(std::move(design)),
      writer_(writer),
      reference_(reference_unit(ledger_, design_)),
      clocks_(writer.open(capture::clocks_file)),
      began_(device.uptime()) {
  if (ledger_.profile) {
    poller_.emplace(device_, ledger_.profile->setup, profile::WindowKind::polled, writer_.open(capture::profile_file),
                    duration);
    counters_due_ = Schedule{};
  }
  if (ledger_.trace) start_trace();
  writer_.manifest().design = design_;
  writer_.replace(capture::wiring_file, to_json(routes));
}

void Recording::start_trace() {
  trace_setup::TraceSetup& setup = ledger_.trace->setup;
  std::vector<Output*> outputs;
  while (outputs.size() < setup.buffer_count()) outputs.push_back(&writer_.open(capture::trace_file(outputs.size())));
  offloader_.emplace(setup, device_, outputs);
  if (setup.offload_interval) offload_due_ = {.interval = *setup.offload_interval};
  writer_.manifest().trace = {.units = trace_setup::traced_units(setup),
                              .streams = std::vector<capture::StoredStream>(outputs.size())};
}

Nanoseconds Recording::time_to_next_poll() {
  // Where counters are polled, the clocks are sampled along with them.
  Nanoseconds due = std::min(counters_due_.value_or(clocks_due_).due, errors_due_.due);
  if (offload_due_) due = std::min(due, offload_due_->due);
  return std::max(due - device_.uptime(), Nanoseconds{1});
}

void Recording::poll() {
  const Nanoseconds now = device_.uptime();
  if (counters_due_ && now >= counters_due_->due) {
    poller_->poll();
    counters_due_ = {.interval = poller_->interval(), .due = now + poller_->interval()};
  }
  if (offload_due_ && offload_due_->take(now)) offloader_->poll();
  // Ever more seldom, so that a recording of days does not need millions.
  clocks_due_.interval = std::max(clocks_due_.interval, Nanoseconds{(now - began_).value / 1000});
  if (clocks_due_.take(now)) sample_clocks();
  writer_.flush();
  if (!errors_due_.take(now)) return;
  save_errors();
  writer_.save_manifest();
}

void Recording::sample_clocks() {
  clocks_.write(dump_json(to_json(host_spans::sample_clocks(device_, reference_))) + '\n');
}

void Recording::save_errors() { writer_.replace(capture::errors_file, to_json(device_.error_log())); }

bool Recording::is_in_force() {
  // A profile notes its own disturbed units, so beside a trace it need not be asked.
  if (ledger_.trace) return trace_setup::is_in_force(ledger_.trace->setup, device_);
  return profile::disturbed_units(ledger_.profile->setup, device_).empty();
}

bool Recording::keep_if_from_timeout(const SharedSource& dump) {
  status::CoreDump registers(dump, design_.geometry, design_.partition.first);
  if (!ledger_.profile || !profile::is_held_by(ledger_.profile->setup, registers)) return false;
  Output& file = writer_.open(capture::timeout_dump_file);
  constexpr std::uint64_t piece = 1 << 20;
  for (std::uint64_t at = 0; at < dump->size(); at += piece) file.write(slice_source(dump, at, piece)->head(piece));
  writer_.flush();
  return true;
}

void Recording::finish_trace() {
  if (!offloader_) return;
  offloader_->finish();
  const trace_setup::Offloader finished = std::move(*offloader_);
  offloader_.reset();
  writer_.flush();
  const trace_setup::TraceSetup& setup = ledger_.trace->setup;
  capture::StoredTrace& stored = *writer_.manifest().trace;
  stored.units = trace_setup::traced_units(setup);
  for (std::size_t index = 0; index < setup.buffer_count(); ++index) {
    stored.streams[index] = {.full = finished.is_full(index), .bytes = writer_.size_of(capture::trace_file(index))};
    if (finished.was_lapped(index)) stored.streams[index].lapped = true;
  }
}

void Recording::finish() {
  if (poller_) {
    // Unless the last poll was at this very moment.
    if (counters_due_->due - counters_due_->interval != device_.uptime()) poller_->poll();
    poller_->finish();
  }
  sample_clocks();
  finish_trace();
  writer_.flush();
  save_errors();
  writer_.replace(capture::timestamps_file, stored_json(timestamps::read_from_device(device_, design_, reference_)));
  writer_.replace(capture::snapshots_file, to_json(diagnosis::observe(device_, design_)));
}

void Recording::salvage() noexcept {
  for (const auto step : {&Recording::finish_trace, &Recording::save_errors}) {
    try {
      (this->*step)();
      writer_.flush();
    } catch (const Error&) {
      // The failure that led here is the one to report.
    }
  }
}

}  // namespace aieutil::record
