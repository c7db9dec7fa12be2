sonde_module(
  app
  USES models planners scenarios campaign live analysis
  LINKS Boost::program_options Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb)

# The program carries the studies that `sonde reproduce` runs, each as a string literal.
file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/studies/*.toml)
foreach(study ${studies})
  cmake_path(GET study FILENAME name)
  sonde_read(text ${study})
  sonde_embed(app studies/${name} "${text}")
endforeach()

add_executable(sonde main.cpp)
add_executable(sonde::program ALIAS sonde)
target_link_libraries(sonde PRIVATE sonde::sonde)
set_target_properties(sonde PROPERTIES SONDE_LEVEL ${sonde_plain_level} BUILD_RPATH $ORIGIN
                                       RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
