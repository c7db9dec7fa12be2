# Plugins for python/test_plugins.py, which finds them from the program's folder.
add_library(nearby MODULE ${PROJECT_SOURCE_DIR}/examples/plugin/nearby.cpp)
add_library(trying MODULE trying.cpp)
foreach(plugin nearby trying)
  target_link_libraries(${plugin} PRIVATE sonde::sonde)
  set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
endforeach()
