add_dependencies(test_packaging aieutil aieutil_xaie)
# What a sanitizer or a cross compiler has built, a project on this machine cannot link.
if(AIEUTIL_SANITIZE OR CMAKE_CROSSCOMPILING)
  set_tests_properties(packaging PROPERTIES DISABLED ON)
endif()
