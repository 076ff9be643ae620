aieutil_library(aieutil_cmd line console backend completion commands)
target_sources(aieutil_cmd PRIVATE run.cpp)
target_link_libraries(aieutil_cmd PUBLIC aieutil_core aieutil_sim PRIVATE cli11_headers)
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS AIEUTIL_VERSION="${PROJECT_VERSION}")

add_executable(aieutil main.cpp)
target_link_libraries(aieutil PRIVATE aieutil_cmd)
set_target_properties(aieutil PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET aieutil POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink aieutil ${PROJECT_BINARY_DIR}/xbutil)
