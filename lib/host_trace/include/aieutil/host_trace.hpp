// Spans and marks for a host program, in C++17. Recording takes no lock and allocates nothing.
//
// Compile with -DAIEUTIL_TRACE and link aieutil::host_trace. Without the flag every macro is empty, its arguments are
// not evaluated, and there is nothing to link. Tracing starts with AIEUTIL_TRACE_INIT, or before main if the variable
// AIEUTIL_TRACE_FILE is set, as `aieutil record` sets it.
//
// A channel is an index from 0 to 31, or a `Channel` with a level. A name is a string literal or a tag. A payload is a
// number or a short text; it is not evaluated while the channel is off.
#pragma once

#include "host_trace/control.hpp"
#include "host_trace/device_spans.hpp"
#include "host_trace/recording.hpp"

#ifdef AIEUTIL_TRACE
#define AIEUTIL_TRACE_DETAIL_CODE(...) __VA_ARGS__
#else
// Not nothing at all, because compilers warn of an `if` with an empty body.
#define AIEUTIL_TRACE_DETAIL_CODE(...) static_cast<void>(0)
#endif

/// (config), or () for the defaults.
#define AIEUTIL_TRACE_INIT(...) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::start(__VA_ARGS__))
#define AIEUTIL_TRACE_STOP() AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::stop())
/// (mask) or (mask, level).
#define AIEUTIL_TRACE_ENABLE(...) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::enable(__VA_ARGS__))
#define AIEUTIL_TRACE_DISABLE(mask) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::disable(mask))
#define AIEUTIL_TRACE_FLUSH(force) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::flush(force))
/// (sink).
#define AIEUTIL_TRACE_BIND_OUTPUT(...) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::bind_output(__VA_ARGS__))
/// (callback).
#define AIEUTIL_TRACE_REGISTER_CALLBACK(...) \
  AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::register_callback(__VA_ARGS__))

/// (channel, name) or (channel, name, payload). Spans of one thread must nest.
#define AIEUTIL_TRACE_SCOPE(channel, ...) AIEUTIL_TRACE_DETAIL_SCOPE(Scope, channel, "" __VA_ARGS__)
#define AIEUTIL_TRACE_BEGIN(channel, ...) AIEUTIL_TRACE_DETAIL_CALL(begin, channel, "" __VA_ARGS__)
#define AIEUTIL_TRACE_END(channel, ...) AIEUTIL_TRACE_DETAIL_CALL(end, channel, "" __VA_ARGS__)
#define AIEUTIL_TRACE_MARK(channel, ...) AIEUTIL_TRACE_DETAIL_CALL(mark, channel, "" __VA_ARGS__)

/// (channel, name, id) or (channel, name, id, payload). The end has the name and id of its begin, on any thread.
#define AIEUTIL_TRACE_ASYNC_BEGIN(channel, ...) AIEUTIL_TRACE_DETAIL_CALL(async_begin, channel, "" __VA_ARGS__)
#define AIEUTIL_TRACE_ASYNC_END(channel, ...) AIEUTIL_TRACE_DETAIL_CALL(async_end, channel, "" __VA_ARGS__)

/// Timed by a `DeviceClock`. The end, on the thread of the begin, waits for the device.
#define AIEUTIL_TRACE_DEVICE_SCOPE(channel, name, clock) \
  AIEUTIL_TRACE_DETAIL_SCOPE(DeviceScope, channel, "" name, clock, ::aieutil::host_trace::detail::Ending::wait)
#define AIEUTIL_TRACE_DEVICE_BEGIN(channel, name, clock) \
  AIEUTIL_TRACE_DETAIL_CALL(device_begin, channel, "" name, clock)
#define AIEUTIL_TRACE_DEVICE_END(name, clock) AIEUTIL_TRACE_DETAIL_DEVICE_END(name, clock, wait)

/// The same without waiting. COLLECT records the spans that the device has finished; with `true` it waits for the rest.
#define AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(channel, name, clock) \
  AIEUTIL_TRACE_DETAIL_SCOPE(DeviceScope, channel, "" name, clock, ::aieutil::host_trace::detail::Ending::collect_later)
#define AIEUTIL_TRACE_DEVICE_BEGIN_ASYNC(channel, name, clock) AIEUTIL_TRACE_DEVICE_BEGIN(channel, name, clock)
#define AIEUTIL_TRACE_DEVICE_RECORD_ASYNC(name, clock) AIEUTIL_TRACE_DETAIL_DEVICE_END(name, clock, collect_later)
/// (clock) or (clock, wait).
#define AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(...) AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::collect(__VA_ARGS__))

/// A mark that also carries the time since boot, as the kernel log counts it. It is kept whichever channels are on.
#define AIEUTIL_TRACE_BOOT_MARK(name) \
  AIEUTIL_TRACE_DETAIL_CODE(::aieutil::host_trace::detail::boot_mark(AIEUTIL_TRACE_DETAIL_SITE, "" name))

/// One to four string literals, joined by dots at compile time.
#define AIEUTIL_TRACE_TAG(...)                                                                  \
  AIEUTIL_TRACE_DETAIL_FIFTH(__VA_ARGS__, AIEUTIL_TRACE_DETAIL_TAG4, AIEUTIL_TRACE_DETAIL_TAG3, \
                             AIEUTIL_TRACE_DETAIL_TAG2, AIEUTIL_TRACE_DETAIL_TAG1, unused)      \
  (__VA_ARGS__)
#define AIEUTIL_TRACE_PAYLOAD(value) ::aieutil::host_trace::Payload(value)
/// A variable's name that no other use of this macro gives, even on the same line.
#define AIEUTIL_TRACE_UNIQUE_NAME(stem) AIEUTIL_TRACE_DETAIL_JOIN(stem, __COUNTER__)

#define AIEUTIL_TRACE_DETAIL_PASTE(left, right) left##right
#define AIEUTIL_TRACE_DETAIL_JOIN(left, right) AIEUTIL_TRACE_DETAIL_PASTE(left, right)
#define AIEUTIL_TRACE_DETAIL_FIFTH(first, second, third, fourth, fifth, ...) fifth
#define AIEUTIL_TRACE_DETAIL_TAG1(first) first
#define AIEUTIL_TRACE_DETAIL_TAG2(first, second) first "." second
#define AIEUTIL_TRACE_DETAIL_TAG3(first, second, third) first "." second "." third
#define AIEUTIL_TRACE_DETAIL_TAG4(first, second, third, fourth) first "." second "." third "." fourth

// Each place that records has a cell of its own for the number of its name.
#define AIEUTIL_TRACE_DETAIL_SITE                            \
  ([]() -> ::aieutil::host_trace::detail::Site& {            \
    static ::aieutil::host_trace::detail::Site aieutil_site; \
    return aieutil_site;                                     \
  }())
#define AIEUTIL_TRACE_DETAIL_CALL(function, channel, ...)                                             \
  AIEUTIL_TRACE_DETAIL_CODE(                                                                          \
      (::aieutil::host_trace::is_on(channel)                                                          \
           ? ::aieutil::host_trace::detail::function(channel, AIEUTIL_TRACE_DETAIL_SITE, __VA_ARGS__) \
           : void()))
#define AIEUTIL_TRACE_DETAIL_SCOPE(type, channel, ...)                                               \
  AIEUTIL_TRACE_DETAIL_CODE(                                                                         \
      const auto AIEUTIL_TRACE_UNIQUE_NAME(aieutil_scope_) =                                         \
          ::aieutil::host_trace::is_on(channel)                                                      \
              ? ::aieutil::host_trace::detail::type(channel, AIEUTIL_TRACE_DETAIL_SITE, __VA_ARGS__) \
              : ::aieutil::host_trace::detail::type())
#define AIEUTIL_TRACE_DETAIL_DEVICE_END(name, clock, ending) \
  AIEUTIL_TRACE_DETAIL_CODE(                                 \
      ::aieutil::host_trace::detail::device_end("" name, clock, ::aieutil::host_trace::detail::Ending::ending))
