# Builds against an installed aieutil: cmake -S . -B build [-DCMAKE_PREFIX_PATH=PREFIX] && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(aieutil_examples LANGUAGES C CXX)

if(NOT TARGET aieutil::host_trace)
  find_package(aieutil REQUIRED)
endif()

add_executable(host_spans host_spans.cpp)
target_compile_definitions(host_spans PRIVATE AIEUTIL_TRACE)
target_link_libraries(host_spans PRIVATE aieutil::host_trace aieutil::handshake)

add_executable(xaie_trace xaie_trace.c)
target_link_libraries(xaie_trace PRIVATE aieutil::xaie)

option(WITH_CUDA "Build the example that needs the CUDA toolkit" OFF)
if(WITH_CUDA)
  enable_language(CUDA)
  add_executable(cuda_spans cuda_spans.cu)
  target_compile_definitions(cuda_spans PRIVATE AIEUTIL_TRACE)
  target_link_libraries(cuda_spans PRIVATE aieutil::host_trace)
endif()

# An AI Engine compiler takes stamped_kernel.cpp as it is. Here the host runs it, and so must lend it a cycle counter.
add_executable(kernel_on_host kernel_on_host.cpp stamped_kernel.cpp)
target_compile_definitions(kernel_on_host PRIVATE AIEUTIL_STAMPS)
target_link_libraries(kernel_on_host PRIVATE aieutil::kernel_stamps)
