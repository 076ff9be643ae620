#include "device_pool.hpp"

#include <aieutil/host_trace/device_spans.hpp>
#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "manners.hpp"
#include "session.hpp"

namespace aieutil::host_trace {
namespace detail {
namespace {

/// Whoever took it, or took it off `awaiting`, has it alone.
struct DeviceSpan {
  std::atomic<bool> taken{false};
  /// Its clock, from its end until it is collected.
  std::atomic<DeviceClock*> awaiting{nullptr};
  /// The number of the trace in which it began.
  std::atomic<std::uint64_t> trace{0};
  DeviceClock* clock = nullptr;
  const char* name = nullptr;
  std::uint64_t label = 0;
  std::int64_t host_begin_ns = 0;
  /// When the device began it, if its clock has told; otherwise 0.
  std::int64_t device_begin_ns = 0;
  /// The open span of the same thread that began before it.
  DeviceSpan* outer = nullptr;
  /// Spans of the same name inside it that found no room, whose ends must not be taken for its own.
  std::uint64_t refused_inside = 0;
};

constinit std::array<DeviceSpan, most_device_spans> device_spans;
constinit std::atomic<std::uint64_t> device_spans_lost{0};
constinit std::atomic<std::uint64_t> trace_number{0};
constinit std::atomic<DeviceWait> way_to_wait{DeviceWait::sleep};
__thread DeviceSpan* innermost __attribute__((tls_model("initial-exec"))) = nullptr;

std::size_t first_point(const DeviceSpan& span) { return 2 * static_cast<std::size_t>(&span - device_spans.data()); }

/// The link that leads to this thread's latest such span, or to nothing.
DeviceSpan*& link_to(const char* name, const DeviceClock& clock) {
  DeviceSpan** link = &innermost;
  while (*link != nullptr && ((*link)->clock != &clock || std::strcmp((*link)->name, name) != 0))
    link = &(*link)->outer;
  return *link;
}

bool is_finished(const DeviceSpan& span) {
  return span.clock->reached(first_point(span)) && span.clock->reached(first_point(span) + 1);
}

/// The device cannot have begun before the host asked, nor so late that it would still be at work.
std::int64_t begin_on_host(const DeviceSpan& span, double length_ns) {
  const auto waited = static_cast<double>(static_cast<std::int64_t>(monotonic_ns()) - span.host_begin_ns);
  const std::int64_t latest = span.host_begin_ns + static_cast<std::int64_t>(std::max(waited - length_ns, 0.0));
  return std::clamp(span.device_begin_ns, span.host_begin_ns, latest);
}

void wait_and_record(DeviceSpan& span) {
  while (!is_finished(span)) {
    const Unnoticed unnoticed;
    if (device_wait() == DeviceWait::sleep) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  const std::size_t point = first_point(span);
  const std::uint64_t begin = span.clock->read(point);
  const std::uint64_t end = span.clock->read(point + 1);
  const double hertz = span.clock->megahertz() * 1e6;
  // A timer that was reset in between, or that has no rate, has measured nothing.
  if (end >= begin && hertz >= 1 && hertz < 1e18) {
    std::array<std::uint64_t, value::most> values{};
    // The writer turns this time into the lead, once it knows the event's own.
    values[value::device_lead_ns] =
        static_cast<std::uint64_t>(begin_on_host(span, static_cast<double>(end - begin) / hertz * 1e9));
    values[value::device_begin] = begin;
    values[value::device_cycles] = end - begin;
    values[value::device_hertz] = static_cast<std::uint64_t>(hertz);
    record(span.label, values.data(), {});
  } else {
    ++device_spans_lost;
  }
  span.taken.store(false, std::memory_order_release);
}

}  // namespace

void place_on_host(std::size_t point, std::int64_t time_ns) { device_spans[point / 2].device_begin_ns = time_ns; }

void device_begin(Channel channel, Site& site, const char* name, DeviceClock& clock) {
  expect_events();
  auto* const span = std::ranges::find_if(device_spans, [](DeviceSpan& candidate) {
    return !candidate.taken.load(std::memory_order_relaxed) &&
           !candidate.taken.exchange(true, std::memory_order_acquire);
  });
  if (span == device_spans.end()) {
    ++device_spans_lost;
    if (DeviceSpan* const namesake = link_to(name, clock)) ++namesake->refused_inside;
    return;
  }
  span->trace.store(trace_number.load());
  span->clock = &clock;
  span->name = name;
  span->label = label_of(EventKind::device_span, channel, site, name);
  span->device_begin_ns = 0;
  span->refused_inside = 0;
  span->outer = innermost;
  innermost = span;
  span->host_begin_ns = static_cast<std::int64_t>(monotonic_ns());
  clock.record(first_point(*span));
}

void device_end(const char* name, DeviceClock& clock, Ending ending) {
  DeviceSpan*& link = link_to(name, clock);
  if (link == nullptr) return;
  DeviceSpan& span = *link;
  if (span.refused_inside != 0) {
    --span.refused_inside;
    return;
  }
  link = span.outer;
  clock.record(first_point(span) + 1);
  if (ending == Ending::wait) return wait_and_record(span);
  span.awaiting.store(&clock, std::memory_order_release);
}

void set_device_wait(DeviceWait wait) { way_to_wait.store(wait, std::memory_order_relaxed); }

std::uint64_t lost_device_spans() { return device_spans_lost.load(); }

std::uint64_t unfinished_device_spans() {
  return static_cast<std::uint64_t>(std::ranges::count_if(device_spans, [](const DeviceSpan& span) {
    return span.taken.load() && span.trace.load() == trace_number.load();
  }));
}

void forget_device_spans() {
  ++trace_number;
  device_spans_lost.store(0);
  for (DeviceSpan& span : device_spans) {
    if (span.awaiting.exchange(nullptr) != nullptr) span.taken.store(false, std::memory_order_release);
  }
}

void release_all_device_spans() {
  forget_device_spans();
  innermost = nullptr;
  for (DeviceSpan& span : device_spans) {
    if (span.taken.load()) span.taken.store(false);
  }
}

}  // namespace detail

void collect(DeviceClock& clock, bool wait) {
  for (detail::DeviceSpan& span : detail::device_spans) {
    DeviceClock* awaiting = span.awaiting.load(std::memory_order_relaxed);
    if (awaiting != &clock || !span.awaiting.compare_exchange_strong(awaiting, nullptr)) continue;
    if (wait || detail::is_finished(span)) {
      detail::wait_and_record(span);
    } else {
      span.awaiting.store(&clock, std::memory_order_release);
    }
  }
}

DeviceWait device_wait() { return detail::way_to_wait.load(std::memory_order_relaxed); }

}  // namespace aieutil::host_trace
