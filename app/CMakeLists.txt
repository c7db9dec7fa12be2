sonde_module(
  app
  USES models planners scenarios campaign analysis
  LINKS Boost::program_options nlohmann_json::nlohmann_json)

add_executable(sonde main.cpp)
target_link_libraries(sonde PRIVATE sonde::app)
set_target_properties(sonde PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
