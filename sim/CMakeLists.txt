aieutil_layer(. USES aieutil_driver PRIVATELY aieutil::kernel_stamps)

# The bundled workloads become the rows of a table in workload/bundled.cpp, in the order that `list workloads` shows.
set(rows "")
foreach(name pipeline stalled-sink starved-source deadlock faults timestamps npu1-split npu2-cascade vck190-full
             vek385-pipeline)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/workloads/${name}.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND rows "BundledWorkload{.name = \"${name}\", .text = R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT bundled_workloads.inc CONTENT "@rows@" @ONLY)
target_include_directories(aieutil_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
