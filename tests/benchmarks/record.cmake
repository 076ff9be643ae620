file(GLOB fake_kernel ${CMAKE_CURRENT_SOURCE_DIR}/boards/fake/*.cpp)
target_sources(bench_record PRIVATE ${fake_kernel} boards/console.cpp boards/workbench.cpp)
set_target_properties(bench_record PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(bench_record PRIVATE aieutil_cmd aieutil_test_main)
