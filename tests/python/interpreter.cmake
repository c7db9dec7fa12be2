# Finds SONDE_TEST_PYTHON.
# The first Python on PATH is often a user's own, which lacks the system's packages.
function(sonde_can_read_results result python)
  execute_process(COMMAND ${python} -c "import h5netcdf, h5py, scipy, selenium, xarray"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SONDE_TEST_PYTHON python3 VALIDATOR sonde_can_read_results)
if(NOT SONDE_TEST_PYTHON)
  message(WARNING "The Python tests need a python3 with h5netcdf, h5py, scipy, selenium and xarray")
endif()
