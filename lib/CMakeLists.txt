aieutil_layer(base USES fmt_library json_headers)
aieutil_layer(arch USES aieutil_base)
target_include_directories(aieutil_arch PUBLIC include)
aieutil_layer(array USES aieutil_arch)
aieutil_layer(driver USES aieutil_array)
aieutil_layer(boards USES aieutil_driver)

# The libraries that users link depend on none of the above.
add_subdirectory(handshake)
add_subdirectory(host_trace)
add_subdirectory(kernel_stamps)
add_subdirectory(preload)
