# It goes into programs that we know nothing of, so it is C, and has no sanitizer whatever the build has.
add_library(aieutil_preload MODULE preload.c)
set_target_properties(aieutil_preload PROPERTIES
  OUTPUT_NAME aieutil-preload C_STANDARD 11 C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(aieutil_preload PRIVATE _GNU_SOURCE)
target_compile_options(aieutil_preload PRIVATE -fno-sanitize=all)
target_link_options(aieutil_preload PRIVATE -fno-sanitize=all)
target_link_libraries(aieutil_preload PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
install(TARGETS aieutil_preload DESTINATION ${CMAKE_INSTALL_LIBDIR}/aieutil)

# What it and `record` say to each other.
add_library(aieutil_preload_protocol INTERFACE)
target_include_directories(aieutil_preload_protocol INTERFACE include)
target_link_libraries(aieutil_preload PRIVATE aieutil_preload_protocol)
