find_package(GTest REQUIRED)
include(GoogleTest)

# One program a folder, mirroring the modules. All share the helpers in support/.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(sonde_test_support STATIC ${support})
target_include_directories(sonde_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sonde_test_support PUBLIC sonde::sonde Eigen3::Eigen GTest::gmock)

foreach(module ${sonde_modules})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(${module}_tests ${sources})
    target_link_libraries(${module}_tests PRIVATE sonde_test_support GTest::gmock_main)
    gtest_discover_tests(${module}_tests DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()

# These write their rasters with GDAL.
if(GDAL_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS geodata/*.cpp)
  add_executable(geodata_tests ${sources} support/files.cpp)
  target_include_directories(geodata_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(geodata_tests PRIVATE sonde::sonde GDAL::GDAL GTest::gmock_main)
  gtest_discover_tests(geodata_tests DISCOVERY_MODE PRE_TEST)
endif()

set_source_files_properties(
  sim/expression/examples_test.cpp
  PROPERTIES COMPILE_DEFINITIONS SONDE_QUERIES_PAGE="${PROJECT_SOURCE_DIR}/docs/queries.md")
set_source_files_properties(
  campaign/studies_test.cpp scenarios/reef_test.cpp
  PROPERTIES COMPILE_DEFINITIONS SONDE_STUDIES="${PROJECT_SOURCE_DIR}/studies")

# The modules share one namespace, and the linker lets two types of one name pass in silence.
# Compiling every header together makes that an error.
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
set(includes "")
foreach(module ${sonde_modules})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/${module}/*.h)
  list(FILTER headers EXCLUDE REGEX "/plugin/")
  foreach(header ${headers})
    string(APPEND includes "#include \"sonde/${header}\"\n")
  endforeach()
  target_link_libraries(all_headers PRIVATE sonde_${module}_private)
endforeach()
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}")

add_subdirectory(plugins)
add_subdirectory(python)
