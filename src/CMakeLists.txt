aieutil_library(aieutil_core
  settings design plan session capture errors trace_setup trace timeline profile timestamps host_spans status diagnosis
  diff report)
target_link_libraries(aieutil_core PUBLIC aieutil_driver PRIVATE property_tree_headers Threads::Threads)
