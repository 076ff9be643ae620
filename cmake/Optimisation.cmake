# Which code is worth the compiler's time.

# Code is cold if it runs for a few milliseconds of a command, or waits for the kernel. All that is not named is hot.
set(cold_folders
  cmd lib/boards sim/c_api sim/compiler sim/design sim/workload
  src/analysis/check src/analysis/design src/analysis/diagnosis src/analysis/diff src/analysis/status src/check
  src/formats/capture src/formats/compiled src/formats/design src/formats/lowering src/formats/status
  src/measure src/plan src/render/html src/render/plan src/render/reports tests/support)
# Files of those folders that run for each line or event of a long input, by the start of their paths.
set(hot_files
  lib/boards/kernel_log lib/boards/log_ lib/boards/xrt_log src/analysis/diagnosis/replay src/formats/design/mlir
  src/render/html/markup src/render/reports/errors src/render/reports/timestamps src/render/reports/spans)

# Whoever gives a build type, or an -O in CXXFLAGS, gets that for all of the product.
separate_arguments(cold_flags UNIX_COMMAND "${AIEUTIL_COLD_FLAGS}")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  add_compile_options(-O2)
  add_compile_definitions(NDEBUG)
  list(PREPEND cold_flags -Og)
endif()

# GCC collects its garbage from 128 MiB on, which the precompiled headers nearly fill.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)

# Sorts the files that follow, of the current folder, into two lists. Without `cold_flags` all count as hot.
function(aieutil_split_by_heat hot_list cold_list)
  list(JOIN cold_folders "|" folders)
  list(JOIN hot_files "|" exceptions)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    if(cold_flags AND path MATCHES "^(${folders})/" AND NOT path MATCHES "^(${exceptions})")
      list(APPEND cold_sources ${source})
    else()
      list(APPEND hot_sources ${source})
    endif()
  endforeach()
  set(${hot_list} ${hot_sources} PARENT_SCOPE)
  set(${cold_list} ${cold_sources} PARENT_SCOPE)
endfunction()

# Of the many copies of a template's function the linker keeps the first, so one from a test or from cold code would
# slow down the hot code too. This puts the named layers before all else in `program`.
function(aieutil_link_first program)
  foreach(layer IN LISTS ARGN)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:aieutil_${layer}>)
  endforeach()
endfunction()
