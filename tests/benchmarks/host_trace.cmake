# It links what an application would, and none of the product.
set_property(TARGET bench_host_trace PROPERTY LINK_LIBRARIES aieutil::host_trace fmt_library)
target_include_directories(bench_host_trace PRIVATE .)

find_path(LTTNG_UST_INCLUDE_DIR lttng/tracepoint.h)
find_library(LTTNG_UST_LIBRARY lttng-ust)
if(LTTNG_UST_INCLUDE_DIR AND LTTNG_UST_LIBRARY)
  target_compile_definitions(bench_host_trace PRIVATE AIEUTIL_HAVE_LTTNG)
  target_link_libraries(bench_host_trace PRIVATE ${LTTNG_UST_LIBRARY} ${CMAKE_DL_LIBS})
endif()
