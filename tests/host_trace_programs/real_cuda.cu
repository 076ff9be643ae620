// CudaClock on the real runtime. With a GPU it times kernels of a known length. Without one it checks that each span
// becomes a counted loss; given the argument "gpu", it then ends with 77, which stands for a skipped test.
#define AIEUTIL_TRACE
#include <aieutil/host_trace/cuda.hpp>
#include <cstdio>

namespace trace = aieutil::host_trace;

namespace {

constexpr std::int64_t kernel_ns = 20'000'000;
constexpr std::uint64_t span_count = 3;

__global__ void spin(std::int64_t nanoseconds) {
  const auto now = [] {
    std::int64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const std::int64_t end = now() + nanoseconds; now() < end;) {
  }
}

bool check(bool holds, const char* what) {
  std::printf("%s: %s\n", holds ? "so" : "NOT SO", what);
  return holds;
}

/// One span that is waited for, and two that queue behind each other.
std::vector<trace::Event> trace_kernels(cudaStream_t stream) {
  std::vector<trace::Event> spans;
  trace::Config config;
  config.path = "";
  AIEUTIL_TRACE_INIT(config);
  AIEUTIL_TRACE_REGISTER_CALLBACK(
      [&](const trace::Batch& batch) { spans.insert(spans.end(), batch.events.begin(), batch.events.end()); });
  trace::CudaClock gpu(stream);
  {
    AIEUTIL_TRACE_DEVICE_SCOPE(0, "waited", gpu);
    spin<<<1, 1, 0, stream>>>(kernel_ns);
  }
  for (std::uint64_t span = 1; span < span_count; ++span) {
    AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(0, "queued", gpu);
    spin<<<1, 1, 0, stream>>>(kernel_ns);
  }
  AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
  AIEUTIL_TRACE_STOP();
  return spans;
}

std::int64_t begin_of(const trace::Event& span) {
  return span.time_ns - static_cast<std::int64_t>(span.values[trace::value::device_lead_ns]);
}

bool check_on_gpu() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  const std::vector<trace::Event> spans = trace_kernels(stream);
  if (!check(spans.size() == span_count && trace::statistics().lost_device_spans == 0, "no span is lost")) return false;
  bool good = check(cudaGetLastError() == cudaSuccess, "no error is left");
  for (const trace::Event& span : spans) {
    const auto length = static_cast<std::int64_t>(span.values[trace::value::device_cycles]);
    good &= check(length > kernel_ns * 9 / 10, "a span lasts as long as its kernel");
    good &= check(begin_of(span) + length < span.time_ns + kernel_ns / 10, "it ends before it is collected");
  }
  return check(begin_of(spans[2]) - begin_of(spans[1]) > kernel_ns / 2,
               "queued work starts after the work before it") &&
         good;
}

}  // namespace

int main(int count, char** /*arguments*/) {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaSuccess && devices != 0) return check_on_gpu() ? 0 : 1;
  std::printf("no GPU: %s\n", cudaGetErrorString(status));
  if (count > 1) return 77;
  const bool none = trace_kernels(nullptr).empty();
  return check(none && trace::statistics().lost_device_spans == span_count, "each span is counted as lost") ? 0 : 1;
}
