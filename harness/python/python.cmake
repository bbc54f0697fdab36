# Building needs no Python. The program carries the modules that run a plug-in, and the package is
# put together in python/crowdcut under the build folder.
set(package "${CMAKE_CURRENT_LIST_DIR}/crowdcut")
foreach(module abi call plugin)
  crowdcut_embed(harness python_${module} "${package}/${module}.py")
endforeach()

enable_language(CXX)
set(built "${PROJECT_BINARY_DIR}/python/crowdcut")
add_library(bridge MODULE python/bridge/bridge.c python/bridge/rows.cpp
            "${PROJECT_SOURCE_DIR}/scenarios/boxes.c" $<TARGET_OBJECTS:partitioners>)
target_link_libraries(bridge PRIVATE partitioners PkgConfig::GLIB)
target_compile_options(bridge PRIVATE $<$<COMPILE_LANGUAGE:C>:${CROWDCUT_WARNINGS}>)
target_link_options(bridge PRIVATE "LINKER:-Bsymbolic"
                    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/package/exports.map")
set_target_properties(bridge PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${built}" CXX_STANDARD 17
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(crowdcut bridge)

file(GLOB modules CONFIGURE_DEPENDS "${package}/*.py" "${package}/py.typed")
file(MAKE_DIRECTORY "${built}")
foreach(file IN LISTS modules)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${built}/${name}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../crowdcut "${built}/crowdcut" SYMBOLIC)

include(GNUInstallDirs)
set(CROWDCUT_PYTHON_DIR lib/python3/dist-packages CACHE STRING "For the Python package, under the prefix")
set(installed "${CROWDCUT_PYTHON_DIR}/crowdcut")
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE absolute)
file(RELATIVE_PATH program "${absolute}" "${CMAKE_INSTALL_FULL_BINDIR}/crowdcut")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/link")
file(CREATE_LINK "${program}" "${CMAKE_CURRENT_BINARY_DIR}/link/crowdcut" SYMBOLIC)
install(FILES ${modules} "${CMAKE_CURRENT_BINARY_DIR}/link/crowdcut" DESTINATION "${installed}")
install(TARGETS bridge DESTINATION "${installed}")
