# The program with a faulty network, to show that the live check notices.
add_executable(crowdcut_lossy "${PROJECT_SOURCE_DIR}/harness/main.c"
                              "${CMAKE_CURRENT_LIST_DIR}/lossy_mpi.c")
target_include_directories(crowdcut_lossy PRIVATE "${PROJECT_BINARY_DIR}/harness")
target_link_libraries(crowdcut_lossy PRIVATE harness)
target_link_options(crowdcut_lossy PRIVATE "LINKER:--wrap=communicator_exchange")
