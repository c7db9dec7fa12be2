sonde_module(planners USES sim LINKS TBB::tbb)
