sonde_module(analysis USES store LINKS Boost::headers nlohmann_json::nlohmann_json)
include(report/blank_page.cmake)
