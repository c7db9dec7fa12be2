cmake_minimum_required(VERSION 3.25)
project(
  sonde
  VERSION 0.1.0
  DESCRIPTION "Query-driven adaptive sampling"
  LANGUAGES C CXX) # FindHDF5 needs C.

option(SONDE_NATIVE "Use every vector instruction of this machine's CPU" ON)
option(SONDE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SONDE_INSTALL "Add the rules for installing and packing" ${PROJECT_IS_TOP_LEVEL})
option(SONDE_FUZZ "Link the fuzzers; it needs the flags of the preset `fuzz`" OFF)
option(SONDE_WHEEL "Install as the Python package, for setup.py" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)
include(cmake/module.cmake)
include(cmake/embed.cmake)
include(cmake/npm_package.cmake)

set(sonde_modules core sim models planners scenarios store campaign live analysis app)
foreach(module ${sonde_modules})
  add_subdirectory(${module})
endforeach()
if(PROJECT_IS_TOP_LEVEL OR SONDE_PYTHON)
  add_subdirectory(python)
endif()

if(SONDE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(SONDE_TESTS OR SONDE_FUZZ)
  add_subdirectory(fuzz)
endif()

if(SONDE_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/deb.cmake)
  endif()
endif()
