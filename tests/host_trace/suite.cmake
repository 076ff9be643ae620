# The header reads its switch once in each file.
set_source_files_properties(host_trace/without_switch_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(AIEUTIL_SANITIZE MATCHES "address|thread")
  target_compile_definitions(test_host_trace PRIVATE AIEUTIL_SANITIZED_HEAP)
endif()

# ThreadSanitizer's build is made for this suite alone, so it takes the few files that it needs instead of the product.
if(AIEUTIL_SANITIZE MATCHES thread)
  set(reader capture_files.cpp reader.cpp span_matcher.cpp trace_file.cpp)
  list(TRANSFORM reader PREPEND ${PROJECT_SOURCE_DIR}/src/formats/spans/)
  target_sources(test_host_trace PRIVATE ${reader} main.cpp support/files.cpp)
  target_include_directories(test_host_trace PRIVATE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/lib)
  target_compile_definitions(test_host_trace PRIVATE AIEUTIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_property(TARGET test_host_trace PROPERTY LINK_LIBRARIES aieutil::host_trace aieutil_base doctest_headers)
endif()

# Applications for the tests to run, built as a user would.
set(programs ${CMAKE_CURRENT_SOURCE_DIR}/host_trace_programs)
add_executable(traced_application ${programs}/application.cpp)
add_library(traced_plugin_code OBJECT ${programs}/plugin.cpp)
add_library(sharing_plugin MODULE $<TARGET_OBJECTS:traced_plugin_code>)
add_library(separate_plugin MODULE $<TARGET_OBJECTS:traced_plugin_code>)
foreach(target traced_application traced_plugin_code sharing_plugin separate_plugin)
  target_compile_definitions(${target} PRIVATE AIEUTIL_TRACE)
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE aieutil::host_trace ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(traced_plugin_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(traced_application PROPERTIES ENABLE_EXPORTS ON)
target_link_options(separate_plugin PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(traced_application PRIVATE
  SHARING_PLUGIN="$<TARGET_FILE:sharing_plugin>" SEPARATE_PLUGIN="$<TARGET_FILE:separate_plugin>")
add_dependencies(test_host_trace traced_application sharing_plugin separate_plugin)
target_compile_definitions(test_host_trace PRIVATE AIEUTIL_TRACED_APPLICATION="$<TARGET_FILE:traced_application>")
target_include_directories(test_host_trace PRIVATE ${programs}/cuda_stand_in)

# With the real CUDA toolkit. Each shows as skipped where there is no nvcc, and the second also where there is no GPU.
if(NOT AIEUTIL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME cuda_runtime COMMAND ${programs}/real-cuda.sh build ${CMAKE_CXX_COMPILER} $<TARGET_FILE:aieutil_host_trace>)
  add_test(NAME cuda_gpu COMMAND ${programs}/real-cuda.sh gpu)
  set_tests_properties(cuda_runtime PROPERTIES SKIP_RETURN_CODE 77)
  set_tests_properties(cuda_gpu PROPERTIES SKIP_RETURN_CODE 77 DEPENDS cuda_runtime)
endif()
