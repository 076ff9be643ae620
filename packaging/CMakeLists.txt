set(AIEUTIL_XBUTIL_LINK AUTO CACHE STRING "Install the name xbutil: ON, OFF, or AUTO for where it shadows no other")

set(data ${CMAKE_INSTALL_DATADIR})
set(root ${PROJECT_SOURCE_DIR})
install(TARGETS aieutil)

# The driver and the simulator for C programs. It shows only their C functions, and brings all that those need.
file(CONFIGURE OUTPUT xaie.cpp CONTENT "")
add_library(aieutil_xaie SHARED ${CMAKE_CURRENT_BINARY_DIR}/xaie.cpp)
add_library(aieutil::xaie ALIAS aieutil_xaie)
set_target_properties(aieutil_xaie PROPERTIES EXPORT_NAME xaie OUTPUT_NAME aieutil-xaie SOVERSION 0)
target_include_directories(aieutil_xaie INTERFACE
  $<BUILD_INTERFACE:${root}/lib/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(aieutil_xaie PRIVATE -Wl,--whole-archive aieutil_sim aieutil_driver -Wl,--no-whole-archive)
target_link_options(aieutil_xaie PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/xaie.map)
install(TARGETS aieutil_xaie EXPORT aieutil-targets)
install(DIRECTORY ${root}/lib/include/ TYPE INCLUDE)

install(FILES ${root}/man/aieutil.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${root}/man/xrt.ini.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ${root}/completions/aieutil.bash DESTINATION ${data}/bash-completion/completions RENAME aieutil)
install(FILES ${root}/completions/aieutil.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ${root}/completions/aieutil.tcsh ${root}/schema/aieutil.schema.json DESTINATION ${data}/aieutil)
install(DIRECTORY ${root}/sim/workloads ${root}/examples DESTINATION ${data}/aieutil)
install(DIRECTORY ${root}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${root}/README.md ${root}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(PROGRAMS link-xbutil DESTINATION ${data}/aieutil)
# Debian's zsh looks in site-functions only under /usr/local.
install(CODE "
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  file(INSTALL \"${root}/completions/_aieutil\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${data}/zsh/\${zsh_folder}\")")

# A package decides this on the machine that it is installed on, in postinst.
if(AIEUTIL_XBUTIL_LINK)
  set(action force)
  if(AIEUTIL_XBUTIL_LINK STREQUAL AUTO)
    set(action add)
  endif()
  install(CODE "
    set(prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
    if(NOT prefix MATCHES _CPack_Packages)
      execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/link-xbutil\" ${action}
                      \"\${prefix}/${CMAKE_INSTALL_BINDIR}\" \"\${prefix}/${data}\")
    endif()")
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(aieutil-config-version.cmake COMPATIBILITY AnyNewerVersion)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aieutil)
install(EXPORT aieutil-targets NAMESPACE aieutil:: DESTINATION ${package_folder})
install(FILES aieutil-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/aieutil-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "aieutil maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Reads xrt.ini metric selectors, programs counters and trace units on a board or a
bundled simulator, and prints error, trace and metric reports.")
set(CPACK_RESOURCE_FILE_LICENSE ${root}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postinst ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
