sonde_module(
  app
  USES models planners scenarios campaign analysis
  LINKS Boost::program_options nlohmann_json::nlohmann_json)
