sonde_module(campaign USES sim store LINKS TBB::tbb tomlplusplus::tomlplusplus)
