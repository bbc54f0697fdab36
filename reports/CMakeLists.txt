pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)

crowdcut_folder(reports)
target_link_libraries(reports PUBLIC plots PkgConfig::ZLIB)
crowdcut_embed(reports page_template page/page.html)
crowdcut_embed(reports page_style page/page.css)
crowdcut_embed(reports page_sorting page/sorting.js)
crowdcut_embed(reports page_player page/player.html)
crowdcut_embed(reports page_player_script page/player.js)
