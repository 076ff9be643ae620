# Defines aieutil::xaie, aieutil::host_trace, aieutil::kernel_stamps and aieutil::handshake.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/aieutil-targets.cmake)
