# For every program that can start MPI.
if(CROWDCUT_SANITIZE)
  target_sources(harness INTERFACE "${CMAKE_CURRENT_LIST_DIR}/mpi_leaks.c")
endif()
