sonde_module(sim USES core LINKS Boost::headers Eigen3::Eigen sonde_pegtl hwy::hwy hwy::hwy_contrib nanoflann::nanoflann)

# Lets GCC vectorise floor() and guarded division. No result changes.
set_source_files_properties(query/expression/reductions.cpp query/expression/world_block.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
