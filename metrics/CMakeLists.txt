pkg_check_modules(GSL REQUIRED IMPORTED_TARGET GLOBAL gsl)

crowdcut_folder(metrics)
target_link_libraries(metrics PUBLIC scenarios PkgConfig::GSL PkgConfig::JANSSON)
