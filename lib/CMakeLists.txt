aieutil_library(aieutil_base base)
target_link_libraries(aieutil_base PUBLIC fmt_library PRIVATE json_headers)

aieutil_library(aieutil_driver driver boards)
target_include_directories(aieutil_driver PUBLIC include)
target_link_libraries(aieutil_driver PUBLIC aieutil_base)

# The libraries that users link depend on none of the above.
add_subdirectory(handshake)
add_subdirectory(host_trace)
add_subdirectory(kernel_stamps)
add_subdirectory(preload)
