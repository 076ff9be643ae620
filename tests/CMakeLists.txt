# A plain build makes this program and no other test.
add_executable(driver_oracle oracle/main.cpp oracle/calls.cpp)
set_target_properties(driver_oracle PROPERTIES EXCLUDE_FROM_ALL OFF)
target_include_directories(driver_oracle PRIVATE .)
target_link_libraries(driver_oracle PRIVATE aieutil_driver)
target_compile_options(driver_oracle PRIVATE -O0)

find_path(doctest_headers_INCLUDE_DIR doctest/doctest.h HINTS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT doctest_headers_INCLUDE_DIR)
  message(STATUS "doctest was not found, so there are no tests; scripts/test installs it")
  return()
endif()
aieutil_find_header(doctest_headers doctest/doctest.h doctest-dev)

# A test needs no speed of its own, and optimising doctest's macros takes longer than running them.
aieutil_precompiled_headers(aieutil_test_precompiled <nlohmann/json.hpp> <random>)
target_compile_options(aieutil_test_precompiled PRIVATE -O0)
function(aieutil_compile_as_test target)
  target_compile_options(${target} PRIVATE -O0)
  target_precompile_headers(${target} REUSE_FROM aieutil_test_precompiled)
endfunction()

# Each test program takes in most of the product, which these linkers do in a third of the time.
include(CheckLinkerFlag)
foreach(linker lld gold)
  check_linker_flag(CXX -fuse-ld=${linker} has_${linker})
  if(has_${linker})
    add_link_options(-fuse-ld=${linker})
    break()
  endif()
endforeach()

add_library(aieutil_test_support STATIC)
aieutil_add_folders(aieutil_test_support support)
aieutil_compile_as_layer(aieutil_test_support)
target_include_directories(aieutil_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(aieutil_test_support PUBLIC aieutil_render aieutil_check aieutil_sim doctest_headers Threads::Threads)
target_compile_definitions(aieutil_test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE AIEUTIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(aieutil_test_main STATIC main.cpp)
target_compile_options(aieutil_test_main PRIVATE -O0)
target_link_libraries(aieutil_test_main PUBLIC aieutil_test_support)

add_custom_target(suites)
add_dependencies(suites driver_oracle)
add_custom_target(check COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure --parallel 2 --fixture-exclude-any built
  --exclude-regex "^build$" USES_TERMINAL)
add_dependencies(check suites)

# Tests start programs through a shell. In a cross build they find scripts of the same names, which use the emulator.
set(programs_folder ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(programs_folder ${PROJECT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  foreach(program aieutil xbutil tests/driver_oracle tests/examples/host_spans tests/examples/kernel_on_host)
    configure_file(emulate.in ${programs_folder}/${program} @ONLY)
  endforeach()
endif()

set(skip_lists ${CMAKE_CURRENT_BINARY_DIR}/skipped)
file(MAKE_DIRECTORY ${skip_lists})

# The doctest program test_<folder>, of all the C++ files in a folder.
function(aieutil_suite folder)
  add_executable(test_${folder})
  aieutil_add_folders(test_${folder} ${folder})
  target_link_libraries(test_${folder} PRIVATE aieutil_test_main)
  aieutil_compile_as_test(test_${folder})
  add_dependencies(suites test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder})
  set_tests_properties(${folder} PROPERTIES
    ENVIRONMENT "AIEUTIL_BUILD_DIR=${programs_folder};AIEUTIL_SKIPPED_TESTS=${skip_lists}/${folder}")
endfunction()

# For a suite that spends seconds in the product's code.
function(aieutil_keep_product_quick suite)
  aieutil_link_first(${suite} base arch array driver model sim)
endfunction()

# Each folder that has *_test.cpp files is a suite; a suite.cmake in it adds what else the suite needs.
file(GLOB test_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  aieutil_suite(${folder})
  include(${folder}/suite.cmake OPTIONAL)
endforeach()

# The longest start first, so that no core is idle at the end.
set_tests_properties(boards end_to_end trace_setup PROPERTIES COST 100)

# A test whose data or tool is absent makes this one show as skipped, and is named after CTest's summary.
add_test(NAME tests_that_need_data_or_tools COMMAND sh -c "! grep -rh . '${skip_lists}' || exit 77")
set_tests_properties(tests_that_need_data_or_tools PROPERTIES DEPENDS "${folders}" SKIP_RETURN_CODE 77)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake CONTENT
  "set(CTEST_CUSTOM_POST_TEST [[find \"${skip_lists}\" -type f -exec cat {} +]])")

# benchmarks/<name>.cpp is the program bench_<name>; a <name>.cmake beside it adds what else it needs.
add_custom_target(benchmarks)
add_dependencies(benchmarks aieutil)
file(GLOB benchmark_files CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(file IN LISTS benchmark_files)
  get_filename_component(name ${file} NAME_WE)
  add_executable(bench_${name} ${file})
  target_link_libraries(bench_${name} PRIVATE aieutil_test_support)
  aieutil_link_first(bench_${name} base)
  add_dependencies(benchmarks bench_${name})
  include(benchmarks/${name}.cmake OPTIONAL)
endforeach()

# fuzz/<name>.cpp is the libFuzzer program fuzz_<name>. It takes clang and AIEUTIL_SANITIZE with fuzzer-no-link, which
# scripts/fuzz sets up. In any other build all of them are one program, which replays their seeds as tests.
file(GLOB fuzz_files CONFIGURE_DEPENDS fuzz/*.cpp)
if(AIEUTIL_SANITIZE MATCHES fuzzer)
  add_custom_target(fuzzers)
  foreach(file IN LISTS fuzz_files)
    get_filename_component(name ${file} NAME_WE)
    add_executable(fuzz_${name} ${file})
    target_link_libraries(fuzz_${name} PRIVATE aieutil_test_support aieutil_cmd)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
else()
  add_executable(replay_seeds fuzz/replay/replay.cpp)
  foreach(file IN LISTS fuzz_files)
    get_filename_component(name ${file} NAME_WE)
    configure_file(fuzz/replay/target.cpp.in replay/${name}.cpp @ONLY)
    target_sources(replay_seeds PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/replay/${name}.cpp)
    add_test(NAME fuzz_${name} COMMAND replay_seeds ${name} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${name})
  endforeach()
  set_target_properties(replay_seeds PROPERTIES UNITY_BUILD ${AIEUTIL_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(replay_seeds PRIVATE aieutil_test_support aieutil_cmd)
  aieutil_compile_as_test(replay_seeds)
  aieutil_keep_product_quick(replay_seeds)
  add_dependencies(suites replay_seeds)
endif()

# So that ctest works after a plain build.
get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES FIXTURES_REQUIRED built)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
add_test(NAME build COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --parallel ${cores} --target suites)
set_tests_properties(build PROPERTIES FIXTURES_SETUP built)
