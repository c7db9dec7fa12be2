sonde_module(campaign USES sim store LINKS Boost::headers TBB::tbb tomlplusplus::tomlplusplus)
set_source_files_properties(plugins.cpp PROPERTIES COMPILE_DEFINITIONS
                                                   SONDE_VERSION="${PROJECT_VERSION}")
