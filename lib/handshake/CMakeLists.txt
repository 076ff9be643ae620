add_library(aieutil_handshake INTERFACE)
add_library(aieutil::handshake ALIAS aieutil_handshake)
set_target_properties(aieutil_handshake PROPERTIES EXPORT_NAME handshake)
target_include_directories(aieutil_handshake INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(TARGETS aieutil_handshake EXPORT aieutil-targets)
install(DIRECTORY include/ TYPE INCLUDE)
