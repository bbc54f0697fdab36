# Builds the examples against an installed crowdcut; -DCMAKE_PREFIX_PATH says where that is.
cmake_minimum_required(VERSION 3.16)
project(crowdcut_examples LANGUAGES C)

find_package(crowdcut REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)

add_executable(particles particles.c)
target_link_libraries(particles PRIVATE crowdcut::crowdcut MPI::MPI_C)

add_library(strips MODULE strips.c)
set_target_properties(strips PROPERTIES PREFIX "")
target_link_libraries(strips PRIVATE crowdcut::crowdcut)
