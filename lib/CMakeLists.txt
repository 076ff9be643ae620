aieutil_library(aieutil_base base)
target_link_libraries(aieutil_base PUBLIC fmt_library PRIVATE json_headers)

aieutil_library(aieutil_driver driver boards)
target_include_directories(aieutil_driver PUBLIC include)
target_link_libraries(aieutil_driver PUBLIC aieutil_base)

# The two libraries that users link depend on none of the above.
foreach(library host_trace kernel_stamps)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${library}/CMakeLists.txt)
    add_subdirectory(${library})
  endif()
endforeach()
