// GPU work beside the host's spans. Configure the examples with -DWITH_CUDA=ON to build it.
//
//   AIEUTIL_TRACE_FILE=run.spans ./cuda_spans && aieutil examine -i run.spans
#include <aieutil/host_trace/cuda.hpp>
#include <cstdio>

__global__ void scale(float* samples, float gain) { samples[blockIdx.x * blockDim.x + threadIdx.x] *= gain; }

int main() {
  constexpr unsigned blocks = 4096;
  constexpr unsigned threads = 256;
  cudaStream_t stream = nullptr;
  float* samples = nullptr;
  if (cudaStreamCreate(&stream) != cudaSuccess ||
      cudaMalloc(&samples, blocks * threads * sizeof(float)) != cudaSuccess) {
    std::fprintf(stderr, "cannot use a GPU: %s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  aieutil::host_trace::CudaClock gpu(stream);

  // The end of this span waits for the GPU.
  {
    AIEUTIL_TRACE_DEVICE_SCOPE(0, "clear", gpu);
    cudaMemsetAsync(samples, 0, blocks * threads * sizeof(float), stream);
  }

  // These do not. Each turn collects those that the GPU has finished, and the last call waits for the rest.
  for (int frame = 0; frame < 100; ++frame) {
    AIEUTIL_TRACE_SCOPE(0, "frame", frame);
    AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu);
    AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(0, "scale", gpu);
    scale<<<blocks, threads, 0, stream>>>(samples, 0.5F);
  }
  AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(gpu, true);
}
