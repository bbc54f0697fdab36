# crowdcut_embed(TARGET SYMBOL FILE) compiles a text file into the target, as
# `const char SYMBOL[]` with a closing NUL.
function(crowdcut_embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
  file(CONFIGURE OUTPUT "${output}" CONTENT "const char @symbol@[] = \"@bytes@\";\n" @ONLY)
  target_sources(${target} PRIVATE "${output}")
endfunction()
