crowdcut_folder(harness EXCLUDE "^main.c$|/loopback.c$|/bridge/")
target_link_libraries(harness PUBLIC reports MPI::MPI_C ${CMAKE_DL_LIBS})
include(live/live.cmake)

file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands" commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)")
list(JOIN commands " " commands)

add_executable(crowdcut main.c)
file(CONFIGURE OUTPUT command_list.h CONTENT "#define EACH_COMMAND(COMMAND) ${commands}\n")
target_include_directories(crowdcut PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(crowdcut PRIVATE ${CROWDCUT_WARNINGS})
target_link_libraries(crowdcut PRIVATE harness)
# Plug-ins find the library's functions in the program.
target_link_options(crowdcut PRIVATE "LINKER:--export-dynamic-symbol=crowdcut_*")
set_target_properties(crowdcut PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
include(python/python.cmake)
