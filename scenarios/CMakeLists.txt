sonde_module(scenarios USES sim LINKS Boost::headers)
