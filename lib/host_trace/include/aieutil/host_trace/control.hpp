// Starting, steering and flushing. Any thread may call these; unlike recording, some take a lock.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "event.hpp"

namespace aieutil::host_trace {

inline constexpr std::uint32_t default_flush_events = 5500;
inline constexpr std::uint64_t default_max_file_mb = 8192;
inline constexpr std::uint32_t most_buffer_events = 1 << 20;
/// That record at one time. The events of further threads are counted as lost.
inline constexpr std::size_t most_threads = 256;
/// Places in the code that record. Further ones share one name, which says so.
inline constexpr std::size_t most_names = 16384;

/// How the end of a device span waits for the device.
enum class DeviceWait : std::uint8_t { sleep, spin };

/// The variable named beside each member overrides it.
struct Config {
  /// AIEUTIL_TRACE_FILE. "%p" stands for the process id. Empty for no file, when a sink or callback takes the events.
  std::string path = "host-%p.spans";
  /// AIEUTIL_TRACE_CHANNELS.
  std::uint32_t channels = all_channels;
  /// AIEUTIL_TRACE_LEVEL.
  unsigned level = default_level;
  /// AIEUTIL_TRACE_FLUSH_EVENTS. A thread's events are written once it has this many.
  std::uint32_t flush_events = default_flush_events;
  /// AIEUTIL_TRACE_FLUSH_MS. They are also written this often, which bounds what a crash loses; 0 for never.
  std::uint32_t flush_ms = 250;
  /// AIEUTIL_TRACE_MAX_FILE_MB. A file that would pass this is continued in "<path>.1", "<path>.2" and so on.
  std::uint64_t max_file_bytes = default_max_file_mb << 20;
  /// AIEUTIL_TRACE_BUFFER_EVENTS. A power of two. A thread keeps the size that it found at its first event.
  std::uint32_t buffer_events = most_buffer_events / 2;
  /// AIEUTIL_TRACE_DEVICE_WAIT: "sleep" or "spin".
  DeviceWait device_wait = DeviceWait::sleep;
};

/// Starts tracing, or changes the settings of a trace that already goes to the same path. If a setting is wrong or the
/// file cannot be made, it says why on the standard error and returns false.
bool start(const Config& config = {});
/// Writes what remains and closes the file. It is also called at exit. A later `start` keeps what the file holds.
void stop();

/// Only while tracing runs.
void enable(std::uint32_t mask, unsigned level = default_level);
void disable(std::uint32_t mask);

/// With `force`, all that was recorded has been written when it returns. Without, it only wakes the writing thread.
void flush(bool force = true);

/// Takes the bytes of a trace file, whole blocks at a time, besides any file that `Config::path` names.
class Sink {
 public:
  virtual ~Sink() = default;
  /// Returning false, or throwing, unbinds it.
  virtual bool write(std::string_view bytes) = 0;
};
/// Null unbinds.
void bind_output(std::shared_ptr<Sink> sink);

/// One thread's events, in order. It is valid only during the call.
struct Batch {
  std::uint32_t thread_id = 0;
  std::vector<Event> events;
};
/// Called for each batch that is flushed, until `stop` or until it throws. Sinks and callbacks run one at a time, on
/// the thread that flushes; from inside them, the functions here that take the lock do nothing.
void register_callback(std::function<void(const Batch&)> callback);

/// Since `start`, up to the last flush.
struct Statistics {
  std::uint64_t written_events = 0;
  /// They found no room in their thread's buffer, interrupted another event, or the file could not take them.
  std::uint64_t lost_events = 0;
  /// They found the pool exhausted, were never ended or collected, or their clock failed.
  std::uint64_t lost_device_spans = 0;
};
[[nodiscard]] Statistics statistics();

[[nodiscard]] DeviceWait device_wait();

}  // namespace aieutil::host_trace
