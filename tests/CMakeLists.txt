pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# Without these, Criterion passes a test that leaks or has undefined behaviour.
set(test_environment
    "ASAN_OPTIONS=abort_on_error=1"
    "UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/sanitizers/mpi_leaks.supp:print_suppressions=0"
    "CROWDCUT=$<TARGET_FILE:crowdcut>"
    "CROWDCUT_CACHE_MB=0"
    "CROWDCUT_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "CROWDCUT_BUILD_DIR=${PROJECT_BINARY_DIR}")

# The first tier: the Criterion suites, but for those that walk whole crowds, and a few scripts.
set(quick_tests "^(partitioners|scenarios|metrics|plots|reports|harness)\\."
    "^end_to_end\\.(compare|check|sources|partition|released|traces|usage)$")
list(JOIN quick_tests "|" quick_tests)
set(slow_tests "\\.(builtins|flow|collective)$")

function(crowdcut_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${test_environment}")
  if(name MATCHES "${quick_tests}" AND NOT name MATCHES "${slow_tests}")
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC harness PkgConfig::CRITERION)

# Each FOLDER/test_NAME.c is a Criterion program, and each FOLDER/test_NAME.sh a script.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.c test_*.sh)
foreach(file IN LISTS tests)
  string(REGEX REPLACE "test_([^/]*)\\.(c|sh)$" "\\1" name "${file}")
  string(REPLACE "/" "." name "${name}")
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE test_support)
    crowdcut_test(${name} ${name} --jobs 1)
  else()
    crowdcut_test(${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  endif()
endforeach()

# Each benchmarks/NAME.c is a program, and each plugins/NAME.c a plug-in, in build/tests.
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.c)
foreach(file IN LISTS benchmarks)
  cmake_path(GET file STEM name)
  add_executable(bench_${name} ${file})
  target_link_libraries(bench_${name} PRIVATE test_support)
endforeach()

file(GLOB plugins CONFIGURE_DEPENDS plugins/*.c)
foreach(file IN LISTS plugins)
  cmake_path(GET file STEM name)
  add_library(plugin_${name} MODULE ${file})
  target_include_directories(plugin_${name} PRIVATE "${PROJECT_SOURCE_DIR}/partitioners")
  set_target_properties(plugin_${name} PROPERTIES PREFIX "")
endforeach()

file(GLOB_RECURSE extras CONFIGURE_DEPENDS *.cmake)
foreach(file IN LISTS extras)
  include("${file}")
endforeach()
