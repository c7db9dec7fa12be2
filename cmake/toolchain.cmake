# Compiler settings, carried to every module by the target `sonde_toolchain`.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
unset(CMAKE_CXX_VISIBILITY_PRESET) # An enclosing project's would hide the library's interface.

# CMake's default is no optimisation. This reaches no enclosing project, and the user's flags win.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  message(STATUS "Sonde: no build type is set, so it is compiled as for Release")
  string(PREPEND CMAKE_C_FLAGS "${CMAKE_C_FLAGS_RELEASE} ")
  string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_RELEASE} ")
endif()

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

# A level is a value of -march. The plain one runs on every CPU of this kind.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(sonde_portable_levels x86-64 x86-64-v3)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(sonde_portable_levels armv8-a)
else()
  message(FATAL_ERROR "Sonde builds on x86-64 and 64-bit Arm, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(sonde_levels ${sonde_portable_levels})
if(SONDE_NATIVE)
  list(PREPEND sonde_levels native)
endif()
list(GET sonde_portable_levels 0 sonde_plain_level)
list(GET sonde_levels 0 sonde_own_level)

# Our targets are compiled for their property SONDE_LEVEL, which starts as this variable.
# An enclosing project's targets have none, and keep their own flags.
set(SONDE_LEVEL ${sonde_own_level})
define_property(TARGET PROPERTY SONDE_LEVEL INITIALIZE_FROM_VARIABLE SONDE_LEVEL)
set(level $<TARGET_PROPERTY:SONDE_LEVEL>)

add_library(sonde_toolchain INTERFACE)
target_compile_features(sonde_toolchain INTERFACE cxx_std_20)
# Contraction into fused multiply-adds would let inlining change a result's last bit.
target_compile_options(
  sonde_toolchain INTERFACE "$<$<BOOL:${level}>:-ffp-contract=off;-fno-math-errno;-march=${level}>")
