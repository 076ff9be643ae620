aieutil_library(aieutil_core
  settings design plan staging trace_setup configure record capture errors trace timeline profile timestamps host_spans
  status diagnosis diff examine report)
target_link_libraries(aieutil_core
  PUBLIC aieutil_driver aieutil::kernel_stamps aieutil::host_trace aieutil::handshake
  PRIVATE property_tree_headers Threads::Threads)
