sonde_module(planners USES sim LINKS Eigen3::Eigen TBB::tbb)
