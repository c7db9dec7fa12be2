sonde_module(sim USES core LINKS Boost::headers Eigen3::Eigen hwy::hwy hwy::hwy_contrib
                                 nanoflann::nanoflann TBB::tbb)
target_include_directories(sonde_sim_private SYSTEM INTERFACE ${SONDE_PEGTL_INCLUDE})

# Lets GCC vectorise floor() and guarded division. No result changes.
set_source_files_properties(query/expression/reductions.cpp query/expression/world_block.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
