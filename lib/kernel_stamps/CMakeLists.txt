add_library(aieutil_kernel_stamps INTERFACE)
add_library(aieutil::kernel_stamps ALIAS aieutil_kernel_stamps)
set_target_properties(aieutil_kernel_stamps PROPERTIES EXPORT_NAME kernel_stamps)
target_include_directories(aieutil_kernel_stamps INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

install(TARGETS aieutil_kernel_stamps EXPORT aieutil-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
