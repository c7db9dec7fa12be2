sonde_module(store USES core LINKS hdf5::hdf5 hdf5::hdf5_hl nlohmann_json::nlohmann_json OpenSSL::Crypto)
set_source_files_properties(
  provenance.cpp
  PROPERTIES COMPILE_DEFINITIONS
             "SONDE_VERSION=\"${PROJECT_VERSION}\";SONDE_LEVEL=\"$<TARGET_PROPERTY:SONDE_LEVEL>\"")
