pkg_check_modules(CROWD_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL geos expat)
target_link_libraries(scenarios PRIVATE PkgConfig::CROWD_LIBRARIES)

foreach(name groups chaos evacuation corridor station sync strong weak)
  crowdcut_embed(scenarios scenario_${name} builtin/${name}.xml)
endforeach()
