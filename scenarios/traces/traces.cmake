pkg_check_modules(TRACE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
                  expat libarchive libxxhash libzstd sqlite3)
target_link_libraries(scenarios PUBLIC PkgConfig::TRACE_LIBRARIES PkgConfig::JANSSON)
