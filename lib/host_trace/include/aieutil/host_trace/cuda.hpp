// Spans of the work in a CUDA stream. Only this header needs CUDA: link the CUDA runtime where you include it.
//
//   aieutil::host_trace::CudaClock gpu(stream);
//   { AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(0, "resize", gpu); resize<<<blocks, threads, 0, stream>>>(image); }
//   AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <mutex>
#include <vector>

#include "../host_trace.hpp"

namespace aieutil::host_trace {

/// Times the work in one stream by CUDA events, in nanoseconds. Use it while the stream's device is the current one. It
/// calls CUDA only once a span begins, and a span that meets an error, or a stream that is being captured into a graph,
/// is counted as lost.
///
/// CUDA gives the time between two events as a float of milliseconds, whose 24 bits hold a microsecond for only 16 s.
/// So nothing is measured from the start of the program. A span's length is the time between its own two events. Its
/// place on the host's clock is the time since an anchor: an event in an idle stream of the clock's own, which the GPU
/// reaches as soon as it gets it, and which is replaced every second.
class CudaClock final : public DeviceClock {
 public:
  explicit CudaClock(cudaStream_t stream = nullptr) : stream_(stream), points_(device_points) {}
  CudaClock(const CudaClock&) = delete;
  CudaClock& operator=(const CudaClock&) = delete;

  /// Records the spans that the GPU has finished. It waits for no others, which are counted as lost.
  ~CudaClock() override {
    closing_ = true;
    AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(*this);
    if (idle_stream_ != nullptr) call(cudaStreamDestroy, idle_stream_);
  }

  void record(std::size_t point) override {
    Point& at = points_[point];
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    at.failed = call(cudaStreamIsCapturing, stream_, &capture) != cudaSuccess ||
                capture != cudaStreamCaptureStatusNone || (is_begin(point) && !take_anchor(at)) ||
                !at.event.record(stream_);
  }

  bool reached(std::size_t point) override {
    Point& at = points_[point];
    if (at.failed) return true;
    const cudaError_t status = call(cudaEventQuery, at.event.handle());
    if (status == cudaErrorNotReady && !closing_) return false;
    at.failed = status != cudaSuccess;
    return true;
  }

  /// A begin that failed reads as the latest time and an end as the earliest, so its span is counted as lost.
  std::uint64_t read(std::size_t point) override {
    Point& at = points_[point];
    if (is_begin(point)) {
      at.failed = at.failed || !find_time_of_begin(at);
      if (at.failed) return UINT64_MAX;
      AIEUTIL_TRACE_DETAIL_CODE(detail::place_on_host(point, at.time_ns));
      return static_cast<std::uint64_t>(at.time_ns);
    }
    const Point& begin = points_[point - 1];
    std::int64_t length = 0;
    if (at.failed || begin.failed || time_between(begin.event, at.event, length) != cudaSuccess) return 0;
    return static_cast<std::uint64_t>(begin.time_ns + length);
  }

  double megahertz() override { return 1000; }

 private:
  /// The call does not spoil a graph capture elsewhere, and its error is not left for the application's next
  /// `cudaGetLastError`.
  template <typename... Parameters, typename... Arguments>
  static cudaError_t call(cudaError_t (*function)(Parameters...), Arguments... arguments) {
    const bool was_clean = cudaPeekAtLastError() == cudaSuccess;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    const bool relaxed = cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess;
    const cudaError_t status = function(arguments...);
    if (relaxed) cudaThreadExchangeStreamCaptureMode(&mode);
    if (was_clean) cudaGetLastError();
    return status;
  }

  /// Made when it is first recorded.
  class CudaEvent {
   public:
    CudaEvent() = default;
    CudaEvent(const CudaEvent&) = delete;
    CudaEvent& operator=(const CudaEvent&) = delete;
    ~CudaEvent() {
      if (handle_ != nullptr) call(cudaEventDestroy, handle_);
    }

    [[nodiscard]] cudaEvent_t handle() const { return handle_; }
    [[nodiscard]] bool create() {
      cudaEvent_t made = nullptr;
      if (handle_ == nullptr && call(cudaEventCreateWithFlags, &made, unsigned{cudaEventDefault}) == cudaSuccess)
        handle_ = made;
      return handle_ != nullptr;
    }
    [[nodiscard]] bool record(cudaStream_t stream) {
      return create() && call(cudaEventRecord, handle_, stream) == cudaSuccess;
    }

   private:
    cudaEvent_t handle_ = nullptr;
  };

  struct Anchor {
    CudaEvent event;
    /// CLOCK_MONOTONIC just before it was recorded.
    std::int64_t host_ns = 0;
  };

  struct Point {
    CudaEvent event;
    bool failed = true;
    /// These two are a begin's.
    std::shared_ptr<const Anchor> anchor;
    std::int64_t time_ns = 0;
  };

  static constexpr std::int64_t anchor_lifetime_ns = 1'000'000'000;

  static bool is_begin(std::size_t point) { return point % 2 == 0; }

  static std::int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  static cudaError_t time_between(const CudaEvent& from, const CudaEvent& to, std::int64_t& nanoseconds) {
    float milliseconds = 0;
    const cudaError_t status = call(cudaEventElapsedTime, &milliseconds, from.handle(), to.handle());
    if (status == cudaSuccess) nanoseconds = std::llround(static_cast<double>(milliseconds) * 1e6);
    return status;
  }

  /// An anchor that was held up says only that the span began no earlier than the host asked.
  static bool find_time_of_begin(Point& begin) {
    std::int64_t since = 0;
    const cudaError_t status = time_between(begin.anchor->event, begin.event, since);
    begin.time_ns = begin.anchor->host_ns + std::max<std::int64_t>(since, 0);
    return status == cudaSuccess || status == cudaErrorNotReady;
  }

  bool renew_anchor() {
    if (idle_stream_ == nullptr) {
      cudaStream_t made = nullptr;
      if (call(cudaStreamCreateWithFlags, &made, unsigned{cudaStreamNonBlocking}) != cudaSuccess) return false;
      idle_stream_ = made;
    }
    const auto anchor = std::make_shared<Anchor>();
    if (!anchor->event.create()) return false;
    anchor->host_ns = now_ns();
    if (!anchor->event.record(idle_stream_)) return false;
    anchor_ = anchor;
    return true;
  }

  bool take_anchor(Point& begin) {
    const std::lock_guard<std::mutex> lock(anchor_mutex_);
    if ((!anchor_ || now_ns() - anchor_->host_ns > anchor_lifetime_ns) && !renew_anchor()) return false;
    begin.anchor = anchor_;
    return true;
  }

  cudaStream_t stream_;
  std::vector<Point> points_;
  bool closing_ = false;
  std::mutex anchor_mutex_;
  cudaStream_t idle_stream_ = nullptr;
  std::shared_ptr<const Anchor> anchor_;
};

}  // namespace aieutil::host_trace
