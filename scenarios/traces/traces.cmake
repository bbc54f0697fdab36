pkg_check_modules(TRACE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
                  expat libarchive libxxhash libzstd sqlite3)
find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(scenarios PUBLIC PkgConfig::TRACE_LIBRARIES PkgConfig::JANSSON ${CSV_LIBRARY})

# fast_float is a C++ header that needs no runtime. Compiled apart, it leaves every link to C.
set(decimal "${CMAKE_CURRENT_LIST_DIR}/text/decimal")
add_custom_command(OUTPUT decimal.o DEPENDS "${decimal}.cpp" "${decimal}.h"
                   COMMAND "${CMAKE_C_COMPILER}" -O3 -fPIC -fno-exceptions -DNDEBUG
                           "-I${PROJECT_SOURCE_DIR}" -c "${decimal}.cpp" -o decimal.o VERBATIM)
target_sources(scenarios PRIVATE decimal.o)
