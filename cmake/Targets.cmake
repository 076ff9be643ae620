# Options for all of the project's code, and the one way in which folders become targets.

# A designated initialiser leaves out the members that keep their defaults; -Wextra would flag each of them.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers)
# When it optimises, GCC takes a std::optional that has been checked for one that may be unset.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-maybe-uninitialized)
endif()
if(AIEUTIL_WERROR)
  add_compile_options(-Werror)
endif()
if(AIEUTIL_SANITIZE)
  add_compile_options(-fsanitize=${AIEUTIL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${AIEUTIL_SANITIZE})
  if(AIEUTIL_SANITIZE_NOT)
    add_compile_options(-fno-sanitize=${AIEUTIL_SANITIZE_NOT})
  endif()
endif()

# Deals the files that follow `options` evenly to units, of at most AIEUTIL_UNITY_FILES neighbours each.
function(aieutil_make_units target name options)
  list(LENGTH ARGN files)
  math(EXPR units "(${files} + ${AIEUTIL_UNITY_FILES} - 1) / ${AIEUTIL_UNITY_FILES}")
  foreach(source IN LISTS ARGN)
    list(FIND ARGN ${source} place)
    math(EXPR unit "${place} * ${units} / ${files}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name}_${unit})
    # CMake would leave a file with options of its own out of its unit, so they go to the unit's file.
    if(AIEUTIL_UNITY)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${name}_${unit}_cxx.cxx)
    endif()
    if(options)
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
    endif()
  endforeach()
endfunction()

# Adds the C++ files of each named folder, and of the folders below it, to `target`. Every unit spends more than a
# second on the same templates, so several files are compiled as one; the cold ones apart from the rest.
function(aieutil_add_folders target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  aieutil_split_by_heat(hot cold ${sources})
  aieutil_make_units(${target} main "" ${hot})
  aieutil_make_units(${target} cold "${cold_flags}" ${cold})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${AIEUTIL_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Makes a library that only precompiles the headers of other projects, for targets with the same options to reuse.
function(aieutil_precompiled_headers target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE fmt_library json_headers)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
endfunction()

# The layers also go into a shared library, which exports none of their names.
function(aieutil_compile_as_layer target)
  target_compile_options(${target} PRIVATE -fPIC $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(NOT target STREQUAL aieutil_precompiled)
    target_precompile_headers(${target} REUSE_FROM aieutil_precompiled)
  endif()
endfunction()
aieutil_precompiled_headers(aieutil_precompiled)
aieutil_compile_as_layer(aieutil_precompiled)

# The library aieutil_<name>, of the folder `path`. Its headers are included as "<name>/...", through an include root
# that holds nothing else. So a layer sees itself and what it USES, and any other include fails to compile.
function(aieutil_layer path)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATELY")
  get_filename_component(folder ${path} ABSOLUTE)
  get_filename_component(name ${folder} NAME)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  add_library(aieutil_${name} STATIC)
  aieutil_add_folders(aieutil_${name} ${path})
  target_include_directories(aieutil_${name} PUBLIC ${root})
  target_link_libraries(aieutil_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATELY})
  aieutil_compile_as_layer(aieutil_${name})
endfunction()
