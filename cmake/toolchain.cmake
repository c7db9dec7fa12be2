# Compiler settings, carried to every module by the target `sonde_toolchain`.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(SONDE_CCACHE ccache)
if(SONDE_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${SONDE_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns about its own AVX-512 and string headers.
  add_compile_options(-Wno-uninitialized -Wno-maybe-uninitialized -Wno-restrict)
endif()

add_library(sonde_toolchain INTERFACE)
target_compile_features(sonde_toolchain INTERFACE cxx_std_20)
# Contraction into fused multiply-adds would let inlining change a result's last bit.
target_compile_options(sonde_toolchain INTERFACE -ffp-contract=off -fno-math-errno)
if(SONDE_NATIVE)
  target_compile_options(sonde_toolchain INTERFACE -march=native)
endif()
