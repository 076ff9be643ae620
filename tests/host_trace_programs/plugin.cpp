// A shared object that traces, for the application to load and unload.
#include <aieutil/host_trace.hpp>

extern "C" void record_spans(int count) {
  for (int span = 0; span < count; ++span) {
    AIEUTIL_TRACE_SCOPE(0, "work");
  }
}
