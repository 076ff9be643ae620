#pragma once

#define AIEUTIL_TRACE
#include <aieutil/host_trace.hpp>
#include <algorithm>
#include <thread>

#include "formats/spans/capture_files.hpp"
#include "formats/spans/reader.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace aieutil::testing {

// Neither ThreadSanitizer nor qemu 7 can follow a thread that starts after a fork.
#if defined(__SANITIZE_THREAD__)
constexpr bool under_thread_sanitizer = true;
#elif defined(__has_feature)
constexpr bool under_thread_sanitizer = __has_feature(thread_sanitizer);
#else
constexpr bool under_thread_sanitizer = false;
#endif

/// All that some files hold.
struct ReadBack final : host_spans::SpanListener {
  host_spans::HostTrace trace;
  std::vector<host_spans::HostSpan> spans;

  explicit ReadBack(const std::vector<SharedSource>& files) { read_host_trace(files, trace, *this); }
  void span(const host_spans::HostSpan& span) override { spans.push_back(span); }

  /// In the order heard, with "?" after a span that did not end.
  [[nodiscard]] std::string names() const {
    std::string text;
    for (const host_spans::HostSpan& span : spans) {
      text += (span.kind == host_spans::SpanKind::lost ? "(lost)" : trace.names[span.name]) + (span.ended ? " " : "? ");
    }
    return text;
  }
  [[nodiscard]] std::string findings() const {
    std::string text;
    for (const Finding& finding : trace.findings) text.append(name_of(finding.kind)).append(" ");
    return text;
  }
};

/// Traces into a folder of its own while it lives. Nothing is written on a timer, so the tests decide when.
class Tracing : public ScratchFolder {
 public:
  explicit Tracing(host_trace::Config config = {}) {
    config.path = path_of("host-%p.spans");
    config.flush_ms = 0;
    REQUIRE(AIEUTIL_TRACE_INIT(config));
  }
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing() { AIEUTIL_TRACE_STOP(); }

  [[nodiscard]] std::vector<SharedSource> files() const {
    std::vector<SharedSource> sources;
    for (const std::string& name : host_spans::host_trace_files(path())) sources.push_back(open_source(path_of(name)));
    return sources;
  }
  [[nodiscard]] ReadBack stop_and_read() const {
    AIEUTIL_TRACE_STOP();
    return ReadBack(files());
  }
};

/// A thread keeps the size of buffer that it first found, so a test that sets one needs a new thread.
template <typename Action>
void on_new_thread(Action action) {
  std::thread(action).join();
}

}  // namespace aieutil::testing
