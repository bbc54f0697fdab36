if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE CROWDCUT_VERSION="${PROJECT_VERSION}")
# No fused multiply-add, so that every machine computes the same bits. The other two flags change
# no value and let loops with sqrt, floor and comparisons vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)

set(CROWDCUT_WARNINGS -Wall -Wextra -Wpedantic -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wno-overlength-strings
    $<$<BOOL:${CROWDCUT_WERROR}>:-Werror>)

if(CROWDCUT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()
