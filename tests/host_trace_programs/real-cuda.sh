#!/bin/sh
# Tests of CudaClock that need the CUDA toolkit. Status 77 stands for a skipped test.
#   real-cuda.sh build CXX LIBRARY   compiles it with nvcc and with CXX, and runs it on the real runtime
#   real-cuda.sh gpu                 runs what that built on a GPU
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
include=$source/lib/host_trace/include
nvcc=$(command -v nvcc) || { echo "skipped: nvcc is not on the PATH"; exit 77; }
[ "$1" = build ] || exec ./real_cuda gpu

# The nvcc on the PATH may be a script outside the toolkit, so ask it where its headers are.
header=$("$nvcc" -M -x cu /dev/null | grep -m 1 -o '[^ ]*/cuda_runtime_api\.h')
cuda=$(dirname "$header")
for switch in -DAIEUTIL_TRACE -UAIEUTIL_TRACE; do
  echo '#include <aieutil/host_trace/cuda.hpp>' |
    "$2" -std=c++17 -Wall -Wextra -Wconversion -Werror $switch -I"$include" -idirafter "$cuda" -fsyntax-only -x c++ -
done
"$nvcc" -std=c++17 -Werror all-warnings -DAIEUTIL_TRACE -I"$include" -c "$source/examples/cuda_spans.cu" -o cuda_spans.o
"$nvcc" -std=c++17 -Werror all-warnings -I"$include" "$source/tests/host_trace_programs/real_cuda.cu" "$3" -o real_cuda
./real_cuda
