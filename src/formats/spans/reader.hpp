#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/enum_names.hpp"
#include "base/units.hpp"
#include "formats/spans/trace_file.hpp"
#include "model/finding.hpp"

namespace aieutil::host_spans {

/// Of one process: the spans that are open at one time, and the async events that wait to be put in order.
constexpr std::size_t most_held_events = std::size_t{1} << 23;

enum class SpanKind : std::uint8_t { thread, async, device, mark, boot_mark, lost };
constexpr auto enum_names(SpanKind /*tag*/) {
  return std::to_array<std::string_view>({"thread", "async", "device", "mark", "boot_mark", "lost"});
}

using OwnedPayload = std::variant<std::monostate, std::int64_t, double, std::string>;

/// A span; a mark, which has no length; or the stretch in which a thread lost events.
struct HostSpan {
  SpanKind kind = SpanKind::thread;
  std::uint8_t channel = 0;
  /// False if its end is missing: `end` is then only the last time at which it was known to be open.
  bool ended = true;
  /// Places in `HostTrace::names` and `HostTrace::threads`.
  std::uint32_t name = 0;
  std::uint32_t thread = 0;
  Nanoseconds begin;
  Nanoseconds end;
  /// An async span's id, a device span's cycles, a boot mark's uptime in nanoseconds, or the number of events lost.
  std::uint64_t number = 0;
  /// The begin's, or else the end's.
  OwnedPayload payload;
};

struct HostProcess {
  std::uint64_t id = 0;
  std::string program;
  std::uint64_t events = 0;
  std::uint64_t lost_events = 0;
  std::uint64_t lost_device_spans = 0;
};

struct HostThread {
  /// A place in `HostTrace::processes`.
  std::uint32_t process = 0;
  std::uint32_t id = 0;
  std::string name;
};

/// All but the spans themselves.
struct HostTrace {
  std::vector<std::string> names;
  std::vector<HostProcess> processes;
  std::vector<HostThread> threads;
  /// Ends whose begin is missing.
  std::uint64_t stray_ends = 0;
  std::vector<Finding> findings;
};

/// A process's async and device spans wait in a queue of this length, to be heard in order of their begin.
constexpr std::size_t most_spans_put_in_order = std::size_t{1} << 16;

/// Hears a thread's spans as they end. An async or device span comes out of order only if more than the queue holds
/// began after it and ended before it.
class SpanListener {
 public:
  virtual ~SpanListener() = default;
  virtual void span(const HostSpan& span) = 0;
};

/// Streams the files, which may be of several processes and in any order. Loss and damage are findings, not errors.
/// `trace` is filled as the reading goes, so a listener can look up the name and thread of each span that it hears.
void read_host_trace(std::span<const SharedSource> files, HostTrace& trace, SpanListener& listener);

}  // namespace aieutil::host_spans
