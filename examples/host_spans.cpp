// A host program with spans. It sleeps where a real one would load a design and run its graph.
//
//   aieutil record -o capture -- ./host_spans && aieutil examine -i capture -r spans
//   AIEUTIL_TRACE_FILE=run.spans ./host_spans && aieutil examine -i run.spans
#include <aieutil/handshake.h>

#include <aieutil/host_trace.hpp>
#include <chrono>
#include <thread>

namespace {

constexpr unsigned frames = 5;

void take_milliseconds(int count) { std::this_thread::sleep_for(std::chrono::milliseconds(count)); }

/// Each can be turned off by itself: AIEUTIL_TRACE_CHANNELS=0x1 keeps only the first.
enum Channel : unsigned char { application, transfers };

void process([[maybe_unused]] unsigned frame) {
  AIEUTIL_TRACE_SCOPE(application, "frame", frame);
  {
    AIEUTIL_TRACE_SCOPE(transfers, AIEUTIL_TRACE_TAG("copy", "in"));
    take_milliseconds(1);
  }
  AIEUTIL_TRACE_BEGIN(application, "run graph");
  take_milliseconds(5);
  AIEUTIL_TRACE_END(application, "run graph");
}

}  // namespace

int main() {
  // Between loading the design and running it, this lets `aieutil record` set up its counters and trace.
  aieutil_wait_until_ready();
  AIEUTIL_TRACE_BOOT_MARK("design loaded");

  for (unsigned frame = 0; frame < frames; ++frame) process(frame);

  // An async span may end on another thread.
  AIEUTIL_TRACE_ASYNC_BEGIN(application, "save results", 1);
  std::thread([] {
    take_milliseconds(1);
    AIEUTIL_TRACE_ASYNC_END(application, "save results", 1);
  }).join();
  AIEUTIL_TRACE_MARK(application, "done");
}
