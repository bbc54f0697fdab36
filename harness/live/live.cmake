# mpirun is not ours, and cannot load a library that needs a sanitizer's runtime.
add_library(loopback MODULE live/preload/loopback.c)
target_compile_options(loopback PRIVATE ${CROWDCUT_WARNINGS} -fno-sanitize=all)
target_link_options(loopback PRIVATE -fno-sanitize=all)
set(library "${CMAKE_CURRENT_BINARY_DIR}/libloopback.so")
set_source_files_properties(live/preload/embedded.c PROPERTIES
  COMPILE_DEFINITIONS LOOPBACK_LIBRARY="${library}" OBJECT_DEPENDS "${library}")
add_dependencies(harness loopback)

pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
target_link_libraries(harness PUBLIC PkgConfig::MICROHTTPD)
crowdcut_embed(harness watch_page live/watch/watch.html)
crowdcut_embed(harness watch_script live/watch/watch.js)
