// CudaClock against a stand-in for the runtime, which keeps to what CUDA's reference says of each call.
#include "host_trace/tracing.hpp"

// After the switch that tracing.hpp sets.
#include <aieutil/host_trace/cuda.hpp>

struct CUstream_st {
  /// When the GPU will have done all that is in it.
  std::int64_t busy_until_ns = 0;
  bool capturing = false;
};

struct CUevent_st {
  std::optional<std::int64_t> time_ns;
};

namespace aieutil::testing {
namespace {

/// Its clock is the host's, plus whatever time the test has let pass for it alone.
struct StandInGpu {
  std::int64_t ahead_ns = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  /// Some thread captures a graph, which a call in the default mode may spoil.
  bool capture_goes_on = false;
  bool capture_is_spoilt = false;
  /// The call of this name fails.
  std::string_view broken;
  int calls = 0;
  int handles = 0;

  [[nodiscard]] std::int64_t now_ns() const { return host_monotonic_time().value + ahead_ns; }
  void launch(CUstream_st& stream, Nanoseconds length) const {
    stream.busy_until_ns = std::max(stream.busy_until_ns, now_ns()) + length.value;
  }

  template <typename Action>
  cudaError_t call(std::string_view name, Action action) {
    ++calls;
    capture_is_spoilt |= capture_goes_on && mode != cudaStreamCaptureModeRelaxed;
    const cudaError_t status = name == broken ? cudaErrorLaunchFailure : action();
    if (status != cudaSuccess) last_error = status;
    return status;
  }
} stand_in;

}  // namespace
}  // namespace aieutil::testing

using aieutil::testing::stand_in;

cudaError_t cudaPeekAtLastError() { return stand_in.last_error; }
cudaError_t cudaGetLastError() { return std::exchange(stand_in.last_error, cudaSuccess); }

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, stand_in.mode);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return stand_in.call("create stream", [&] { return *stream = new CUstream_st, ++stand_in.handles, cudaSuccess; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return stand_in.call("destroy", [&] { return delete stream, --stand_in.handles, cudaSuccess; });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = stream->capturing ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return stand_in.call("is capturing", [] { return cudaSuccess; });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return stand_in.call("create event", [&] { return *event = new CUevent_st, ++stand_in.handles, cudaSuccess; });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return stand_in.call("destroy", [&] { return delete event, --stand_in.handles, cudaSuccess; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  stand_in.capture_is_spoilt |= stream->capturing;
  return stand_in.call(
      "record", [&] { return event->time_ns = std::max(stream->busy_until_ns, stand_in.now_ns()), cudaSuccess; });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return stand_in.call("query", [&] { return event->time_ns <= stand_in.now_ns() ? cudaSuccess : cudaErrorNotReady; });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return stand_in.call("elapsed", [&] {
    if (!start->time_ns || !end->time_ns) return cudaErrorInvalidResourceHandle;
    if (std::max(start->time_ns, end->time_ns) > stand_in.now_ns()) return cudaErrorNotReady;
    *milliseconds = static_cast<float>(static_cast<double>(*end->time_ns - *start->time_ns) / 1e6);
    return cudaSuccess;
  });
}

namespace aieutil::testing {
namespace {

constexpr Nanoseconds one_hour = milliseconds(3'600'000);

/// A stream that is busy for a while, so that the time which the host takes is no part of the spans in it.
struct BusyStream : CUstream_st {
  explicit BusyStream(Nanoseconds busy = milliseconds(60'000)) {
    stand_in = {};
    stand_in.launch(*this, busy);
  }
};

void queue_span(host_trace::CudaClock& gpu, CUstream_st& stream, Nanoseconds length) {
  AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(0, "kernel", gpu);
  stand_in.launch(stream, length);
}

TEST_CASE("a CUDA span that waits ends when the GPU has done its work") {
  const Tracing tracing;
  BusyStream stream(Nanoseconds{});
  host_trace::CudaClock gpu(&stream);
  CHECK(stand_in.calls == 0);
  {
    AIEUTIL_TRACE_DEVICE_SCOPE(0, "kernel", gpu);
    stand_in.launch(stream, milliseconds(3));
  }
  CHECK(stand_in.now_ns() >= stream.busy_until_ns);
  CHECK(stand_in.last_error == cudaSuccess);
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.names() == "kernel ");
  CHECK(read.spans[0].end - read.spans[0].begin >= microseconds(2999));
}

TEST_CASE("CUDA spans keep their microseconds after hours, when a float of milliseconds has steps of 1 ms") {
  const Tracing tracing;
  BusyStream stream;
  host_trace::CudaClock gpu(&stream);
  for (int hour = 0; hour < 5; ++hour) {
    queue_span(gpu, stream, Nanoseconds{12'345});
    AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu);
    stand_in.launch(stream, one_hour);
    stand_in.ahead_ns += one_hour.value;
  }
  AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.spans.size() == 5);
  for (const host_spans::HostSpan& span : read.spans) CHECK(span.end - span.begin == Nanoseconds{12'345});
}

TEST_CASE("a CUDA span is drawn when the GPU ran it, not when the host queued it") {
  const Tracing tracing;
  const Nanoseconds before = host_monotonic_time();
  BusyStream stream(milliseconds(20));
  host_trace::CudaClock gpu(&stream);
  const Nanoseconds free_at{stream.busy_until_ns};
  queue_span(gpu, stream, milliseconds(5));
  // The anchor is off by no more than the time that this took.
  const Nanoseconds slack = host_monotonic_time() - before + microseconds(1);
  AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.spans.size() == 1);
  CHECK(read.spans[0].begin > free_at - slack);
  CHECK(read.spans[0].begin < free_at + slack);
}

TEST_CASE("each CUDA error is a counted loss, is not left for the application, and spoils no later span") {
  for (const char* call : {"is capturing", "create stream", "create event", "record", "query", "elapsed"}) {
    CAPTURE(std::string_view(call));
    const Tracing tracing;
    BusyStream stream(Nanoseconds{});
    {
      host_trace::CudaClock gpu(&stream);
      for (const char* broken : {call, ""}) {
        stand_in.broken = broken;
        AIEUTIL_TRACE_DEVICE_SCOPE(0, "kernel", gpu);
      }
    }
    CHECK(stand_in.last_error == cudaSuccess);
    CHECK(stand_in.handles == 0);
    const ReadBack read = tracing.stop_and_read();
    CHECK(read.names() == "kernel ");
    CHECK(read.findings() == "lost ");
    CHECK(read.trace.processes.at(0).lost_device_spans == 1);
  }
}

TEST_CASE("a CudaClock leaves the application's error and its graph capture alone") {
  const Tracing tracing;
  BusyStream stream(Nanoseconds{});
  host_trace::CudaClock gpu(&stream);
  queue_span(gpu, stream, Nanoseconds{});
  stand_in.last_error = cudaErrorMemoryAllocation;
  stand_in.capture_goes_on = stream.capturing = true;
  queue_span(gpu, stream, Nanoseconds{});
  AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
  CHECK(stand_in.last_error == cudaErrorMemoryAllocation);
  CHECK(stand_in.mode == cudaStreamCaptureModeGlobal);
  CHECK_FALSE(stand_in.capture_is_spoilt);
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.names() == "kernel ");
  CHECK(read.trace.processes.at(0).lost_device_spans == 1);
}

TEST_CASE("a CudaClock that goes keeps what the GPU has finished, and does not wait for the rest") {
  const Tracing tracing;
  BusyStream stream(Nanoseconds{});
  {
    host_trace::CudaClock gpu(&stream);
    queue_span(gpu, stream, Nanoseconds{});
    queue_span(gpu, stream, one_hour);
  }
  CHECK(stand_in.handles == 0);
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.names() == "kernel ");
  CHECK(read.trace.processes.at(0).lost_device_spans == 1);
}

}  // namespace
}  // namespace aieutil::testing
