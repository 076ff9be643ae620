# The header reads its switch once in each file.
set_source_files_properties(host_trace/without_switch_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(AIEUTIL_SANITIZE MATCHES "address|thread")
  target_compile_definitions(test_host_trace PRIVATE AIEUTIL_SANITIZED_HEAP)
endif()

# ThreadSanitizer's build is made for this suite alone, so it takes the few files that it needs instead of the product.
if(AIEUTIL_SANITIZE MATCHES thread)
  set(reader capture_files.cpp reader.cpp span_matcher.cpp trace_file.cpp)
  list(TRANSFORM reader PREPEND ${PROJECT_SOURCE_DIR}/src/host_spans/)
  target_sources(test_host_trace PRIVATE ${reader} main.cpp support/files.cpp)
  target_include_directories(test_host_trace PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(test_host_trace PRIVATE AIEUTIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_property(TARGET test_host_trace PROPERTY LINK_LIBRARIES aieutil::host_trace aieutil_base doctest_headers)
endif()
