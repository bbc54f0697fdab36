add_executable(on_ranks "${CMAKE_CURRENT_LIST_DIR}/on_ranks.c")
target_link_libraries(on_ranks PRIVATE test_support)
