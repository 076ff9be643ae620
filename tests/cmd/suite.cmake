add_dependencies(test_cmd aieutil)
target_link_libraries(test_cmd PRIVATE aieutil_cmd)
