add_dependencies(test_driver driver_oracle)

add_executable(test_c_header driver/c_header.c)
set_target_properties(test_c_header PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(test_c_header PRIVATE aieutil_driver)
add_dependencies(suites test_c_header)
add_test(NAME c_header COMMAND test_c_header)
