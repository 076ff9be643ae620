add_dependencies(test_html aieutil)
# The page is the same in every build, so a browser is started for the plain one only.
if(AIEUTIL_SANITIZE OR CMAKE_CROSSCOMPILING)
  target_compile_definitions(test_html PRIVATE IS_PLAIN_BUILD=false)
else()
  target_compile_definitions(test_html PRIVATE IS_PLAIN_BUILD=true)
endif()
