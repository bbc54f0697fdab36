add_library(cut_short MODULE "${CMAKE_CURRENT_LIST_DIR}/cut_short.c")
