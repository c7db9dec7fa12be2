sonde_module(live USES campaign LINKS nlohmann_json::nlohmann_json)
