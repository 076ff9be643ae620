add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples EXCLUDE_FROM_ALL)
add_dependencies(test_host_spans aieutil host_spans kernel_on_host)
