# Every library comes from the system. All but fmt are header-only, so one copy serves native and cross builds.
function(aieutil_find_header target header package)
  find_path(${target}_INCLUDE_DIR ${header} HINTS /usr/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${target}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. Install ${package}, or run scripts/install-packages.")
  endif()
  add_library(${target} INTERFACE)
  # A cross compiler already searches /usr/include, after its own C library, which is the order that it needs.
  if(NOT ${target}_INCLUDE_DIR STREQUAL "/usr/include")
    target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE_DIR})
  endif()
endfunction()

aieutil_find_header(cli11_headers CLI/CLI.hpp libcli11-dev)
aieutil_find_header(json_headers nlohmann/json.hpp nlohmann-json3-dev)
aieutil_find_header(property_tree_headers boost/property_tree/ptree.hpp libboost-dev)
aieutil_find_header(fmt_library fmt/core.h libfmt-dev)

find_package(fmt QUIET)
if(fmt_FOUND)
  target_link_libraries(fmt_library INTERFACE fmt::fmt)
else()
  target_compile_definitions(fmt_library INTERFACE FMT_HEADER_ONLY)
endif()

find_package(Threads REQUIRED)
