# Builds the examples against an installed crowdcut; -DCMAKE_PREFIX_PATH says where that is.
cmake_minimum_required(VERSION 3.16)
project(crowdcut_examples LANGUAGES C)

find_package(crowdcut REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)

add_executable(particles particles.c)
target_link_libraries(particles PRIVATE crowdcut::crowdcut MPI::MPI_C m)

foreach(plugin strips slabs)
  add_library(${plugin} MODULE ${plugin}.c)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
  target_link_libraries(${plugin} PRIVATE crowdcut::crowdcut)
endforeach()
