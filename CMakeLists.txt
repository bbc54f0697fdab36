cmake_minimum_required(VERSION 3.22)
project(crowdcut VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Compares partitioners for moving agents on MPI ranks")

option(CROWDCUT_TESTS "Build the tests and benchmarks" OFF)
option(CROWDCUT_SANITIZE "Build with ASan and UBSan" OFF)
option(CROWDCUT_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Compiler)
include(Folder)
include(Embed)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# Each folder uses only those before it.
add_subdirectory(partitioners)
add_subdirectory(scenarios)
add_subdirectory(metrics)
add_subdirectory(plots)
add_subdirectory(reports)
add_subdirectory(harness)
include(Install OPTIONAL)

if(CROWDCUT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
