sonde_module(campaign USES sim store LINKS Boost::headers OpenSSL::Crypto TBB::tbb tomlplusplus::tomlplusplus)
