# Holds the examples to the project's warnings, and shows them to clang-tidy.
file(GLOB example_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.c")
add_library(examples OBJECT ${example_sources})
target_include_directories(examples PRIVATE "${PROJECT_SOURCE_DIR}/partitioners")
target_compile_options(examples PRIVATE ${CROWDCUT_WARNINGS})
target_link_libraries(examples PRIVATE MPI::MPI_C)
