sonde_module(campaign USES sim store LINKS Boost::headers TBB::tbb tomlplusplus::tomlplusplus)
