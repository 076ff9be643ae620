# The kernel header reads its switch once in each file.
set_source_files_properties(timestamps/switched_off_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
