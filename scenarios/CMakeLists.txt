crowdcut_folder(scenarios)
target_link_libraries(scenarios PUBLIC partitioners PkgConfig::GLIB OpenMP::OpenMP_C)
include(crowd/crowd.cmake OPTIONAL)
include(traces/traces.cmake OPTIONAL)
