sonde_module(sim USES core LINKS Boost::headers Eigen3::Eigen hwy::hwy hwy::hwy_contrib nanoflann::nanoflann)
