add_library(aieutil_cmd STATIC run.cpp)
aieutil_add_folders(aieutil_cmd line console backend completion reports commands)
target_include_directories(aieutil_cmd PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(aieutil_cmd PUBLIC aieutil_render aieutil_check aieutil_sim PRIVATE cli11_headers)
aieutil_compile_as_layer(aieutil_cmd)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/aieutil)
set_source_files_properties(run.cpp PROPERTIES
  COMPILE_DEFINITIONS "AIEUTIL_VERSION=\"${PROJECT_VERSION}\";AIEUTIL_LIBRARY_FOLDER=\"${library_folder}\"")

add_executable(aieutil main.cpp)
target_link_libraries(aieutil PRIVATE aieutil_cmd)
add_dependencies(aieutil aieutil_preload)
set_target_properties(aieutil PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET aieutil POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink aieutil ${PROJECT_BINARY_DIR}/xbutil)
