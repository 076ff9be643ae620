# Options for all of the project's code, and the one way in which folders become targets.

# A designated initialiser leaves out the members that keep their defaults; -Wextra would flag each of them.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers)
# When it optimises, GCC 11 takes a std::optional that has been checked for one that may be unset.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  add_compile_options($<$<CONFIG:Release>:-Wno-maybe-uninitialized>)
endif()
if(AIEUTIL_WERROR)
  add_compile_options(-Werror)
endif()
if(AIEUTIL_SANITIZE)
  add_compile_options(-fsanitize=${AIEUTIL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${AIEUTIL_SANITIZE})
endif()

# Adds the C++ files of each named folder, and of the folders below it, to `target`.
function(aieutil_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${AIEUTIL_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# A static library of the named folders. Only targets that link it see its headers, which keeps the layers apart.
function(aieutil_library target)
  add_library(${target} STATIC)
  aieutil_add_folders(${target} ${ARGN})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
