sonde_module(models USES sim LINKS Eigen3::Eigen ${SONDE_NLOPT_LIBRARY})
