# What `cmake --install` and `cpack` deliver. The program keeps its own static copy of the library,
# whose private parts it uses.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package "${CMAKE_CURRENT_LIST_DIR}/package")

file(STRINGS partitioners/crowdcut.h abi_version REGEX "define CROWDCUT_ABI_VERSION")
string(REGEX MATCH "[0-9]+" abi_version "${abi_version}")

add_library(libcrowdcut SHARED $<TARGET_OBJECTS:partitioners>)
target_link_libraries(libcrowdcut PRIVATE partitioners)
target_link_options(libcrowdcut PRIVATE "LINKER:--version-script=${package}/exports.map")
set_target_properties(libcrowdcut PROPERTIES
  OUTPUT_NAME crowdcut EXPORT_NAME crowdcut
  SOVERSION ${abi_version} VERSION ${abi_version}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})

# Otherwise CMake pads the RUNPATH with an empty entry, which stands for the current folder.
set_target_properties(crowdcut libcrowdcut PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

add_dependencies(crowdcut libcrowdcut) # so that building the program is enough to install
install(TARGETS crowdcut)
install(TARGETS libcrowdcut EXPORT crowdcut INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES partitioners/crowdcut.h partitioners/crowdcut_mpi.h TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright OPTIONAL)

set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/crowdcut")
install(EXPORT crowdcut NAMESPACE crowdcut:: FILE crowdcutConfig.cmake DESTINATION "${cmake_dir}")
write_basic_package_version_file(crowdcutConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/crowdcutConfigVersion.cmake" DESTINATION "${cmake_dir}")

# The .pc file finds the header from its own place, and has programs remember where the library
# is, so that any prefix works.
file(RELATIVE_PATH pc_to_include
     "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${package}/crowdcut.pc.in" crowdcut.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/crowdcut.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES "${package}/completion.bash" RENAME crowdcut
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

find_program(HELP2MAN help2man)
if(HELP2MAN)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${CMAKE_COMMAND}]] -E env [[CROWDCUT=$<TARGET_FILE:crowdcut>]]
    [[${HELP2MAN}]] --no-info [[--name=${PROJECT_DESCRIPTION}]]
    [[--output=${PROJECT_BINARY_DIR}/crowdcut.1]] [[${package}/all-help.sh]])")
  install(FILES "${PROJECT_BINARY_DIR}/crowdcut.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
else()
  message(STATUS "Leaving out the man page, which needs help2man")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The crowdcut project")
set(CPACK_PACKAGE_DESCRIPTION
    "Replays scenarios and traces through partitioners and scores them.\nIncludes libcrowdcut and its header, for simulators and plug-ins.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig on installing
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)       # finds the libraries; the programs follow
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, openmpi-bin")
# Only the last brings in Python's shared library under a name without its version.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-numpy, python3-pandas, libpython3-dev")
include(CPack)
