add_library(aieutil_host_trace STATIC)
add_library(aieutil::host_trace ALIAS aieutil_host_trace)
aieutil_add_folders(aieutil_host_trace src)
set_target_properties(aieutil_host_trace PROPERTIES EXPORT_NAME host_trace POSITION_INDEPENDENT_CODE ON)
target_compile_features(aieutil_host_trace INTERFACE cxx_std_17)
target_include_directories(aieutil_host_trace PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(aieutil_host_trace PUBLIC Threads::Threads)

# The linker sends these calls through wrappers/leaving.cpp, which is taken in even if only a later library makes one.
target_sources(aieutil_host_trace PRIVATE wrappers/hooks.cpp wrappers/leaving.cpp)
set(wrapped _exit _Exit daemon execl execle execlp execv execve execvp execvpe fexecve)
list(JOIN wrapped ",--wrap=" wrapped)
target_link_libraries(aieutil_host_trace INTERFACE -Wl,--undefined=__wrap__exit,--wrap=${wrapped})

install(TARGETS aieutil_host_trace EXPORT aieutil-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
