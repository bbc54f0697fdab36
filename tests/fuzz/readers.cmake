# readers.sh sets CROWDCUT_FUZZ, which takes clang. Other builds only keep the target compiling.
if(CROWDCUT_FUZZ)
  add_executable(fuzz_readers "${CMAKE_CURRENT_LIST_DIR}/readers.c")
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_readers OBJECT "${CMAKE_CURRENT_LIST_DIR}/readers.c")
endif()
target_link_libraries(fuzz_readers PRIVATE scenarios)
