sonde_module(core LINKS Boost::headers Eigen3::Eigen hwy::hwy ${SONDE_CSV_LIBRARY}
                        ${SONDE_UTF8PROC_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(sonde_core_private SYSTEM INTERFACE ${SONDE_RANDOM123_INCLUDE})

if(GDAL_FOUND)
  sonde_on_demand(sonde_gdal gdal/plugin core GDAL::GDAL)
endif()
