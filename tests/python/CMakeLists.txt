include(interpreter.cmake)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  file(STRINGS ${script} imports_module REGEX "^(import|from) sonde")
  if(imports_module AND NOT TARGET sonde_python)
    continue()
  endif()
  cmake_path(GET script STEM name)
  add_test(NAME python.${name} COMMAND ${SONDE_TEST_PYTHON} -B ${script})
  set_tests_properties(
    python.${name}
    PROPERTIES ENVIRONMENT
               "SONDE_PROGRAM=$<TARGET_FILE:sonde>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()

# Sonde with a planner that can crash, for test_ranks.py.
add_executable(brittle_sonde brittle_sonde.cpp)
target_link_libraries(brittle_sonde PRIVATE sonde::sonde)
set_target_properties(brittle_sonde PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
