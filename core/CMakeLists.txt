sonde_module(core LINKS Boost::headers Eigen3::Eigen hwy::hwy ${SONDE_CSV_LIBRARY})
target_include_directories(sonde_core SYSTEM PRIVATE ${SONDE_RANDOM123_INCLUDE})
