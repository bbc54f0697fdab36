pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)

crowdcut_folder(plots)
target_link_libraries(plots PUBLIC metrics PkgConfig::PNG)
crowdcut_embed(plots figure_preamble preamble.gp)
