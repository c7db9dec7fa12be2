sonde_module(campaign USES sim store LINKS Boost::headers TBB::tbb tomlplusplus::tomlplusplus)
set_source_files_properties(plugins.cpp PROPERTIES COMPILE_DEFINITIONS
                                                   SONDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sonde_campaign_private INTERFACE ${CMAKE_DL_LIBS})

set(MPI_CXX_SKIP_MPICXX ON) # Only the C interface is used.
find_package(MPI 3 COMPONENTS CXX) # Without it, a run under mpirun is refused.
if(MPI_FOUND)
  sonde_on_demand(sonde_mpi mpi/plugin campaign MPI::MPI_CXX)
endif()
