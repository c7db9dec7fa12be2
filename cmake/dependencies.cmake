# A compiler from conda takes its libraries from there alone. The system's would clash with them.
set(conda "$ENV{CONDA_PREFIX}")
set(in_conda OFF)
if(conda)
  cmake_path(IS_PREFIX conda ${CMAKE_CXX_COMPILER} in_conda)
endif()
if(in_conda)
  list(APPEND CMAKE_PREFIX_PATH ${conda})
  list(APPEND CMAKE_IGNORE_PREFIX_PATH /usr/local /usr /)
endif()

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(GDAL CONFIG) # Without it, rasters, GeoJSON and GPX are refused.
find_package(HDF5 1.10 REQUIRED COMPONENTS C HL)
find_package(hwy 1.0 REQUIRED)
find_package(nanoflann 1.4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

# This ships no CMake configuration that serves: Debian's needs its C++ build too.
find_library(SONDE_NLOPT_LIBRARY nlopt REQUIRED)

# These are looked for as plain files, so that a copy in any prefix serves.
find_path(SONDE_PEGTL_INCLUDE tao/pegtl.hpp REQUIRED)
find_path(SONDE_RANDOM123_INCLUDE Random123/philox.h REQUIRED)
find_library(SONDE_CSV_LIBRARY csv REQUIRED)
find_library(SONDE_UTF8PROC_LIBRARY utf8proc REQUIRED)

# From version 11, fmt declares join() here alone.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include fmt/ranges.h>")
endif()
