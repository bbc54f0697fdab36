option(CROWDCUT_ZOLTAN "Build the Zoltan partitioners if Zoltan is installed" ON)
option(CROWDCUT_SCOTCH "Build the Scotch partitioner if Scotch is installed" ON)

find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_path(ZOLTAN_INCLUDE_DIR zoltan.h PATH_SUFFIXES trilinos)
find_library(ZOLTAN_LIBRARY NAMES trilinos_zoltan zoltan)
find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch)
find_library(SCOTCH_LIBRARY scotch)

# Only the contexts of version 7 make Scotch repeatable.
if(SCOTCH_INCLUDE_DIR)
  file(STRINGS "${SCOTCH_INCLUDE_DIR}/scotch.h" contexts REGEX SCOTCH_contextRandomClone)
  if(NOT contexts)
    message(STATUS "The Scotch in ${SCOTCH_INCLUDE_DIR} is older than version 7")
    set(SCOTCH_LIBRARY "")
  endif()
endif()

crowdcut_folder(partitioners EXCLUDE "/peers/(scotch|zoltan)")
set_target_properties(partitioners PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(partitioners SYSTEM PUBLIC "${METIS_INCLUDE_DIR}")
target_link_libraries(partitioners PUBLIC m Threads::Threads MPI::MPI_C "${METIS_LIBRARY}")

# optional_peer(NAME PACKAGE SOURCES) adds a peer's sources if its library is there.
function(optional_peer name package pattern)
  if(NOT (CROWDCUT_${name} AND ${name}_INCLUDE_DIR AND ${name}_LIBRARY))
    message(STATUS "Leaving out ${name}, which needs ${package} and -DCROWDCUT_${name}=ON")
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${pattern}")
  target_sources(partitioners PRIVATE ${sources})
  target_compile_definitions(partitioners PUBLIC CROWDCUT_${name})
  target_include_directories(partitioners SYSTEM PUBLIC "${${name}_INCLUDE_DIR}")
  target_link_libraries(partitioners PUBLIC "${${name}_LIBRARY}")
endfunction()

optional_peer(SCOTCH libscotch-dev algorithms/peers/scotch.c)
optional_peer(ZOLTAN libtrilinos-zoltan-dev algorithms/peers/zoltan/*.c)
