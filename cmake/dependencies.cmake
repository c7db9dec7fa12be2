find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(GDAL 3.6) # Without it, rasters, GeoJSON and GPX are refused.
find_package(HDF5 1.10 REQUIRED COMPONENTS C HL)
find_package(hwy 1.0 REQUIRED)
find_package(nanoflann 1.4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(pegtl 3.2 REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

# These ship no CMake configuration.
find_path(SONDE_RANDOM123_INCLUDE Random123/philox.h REQUIRED)
find_library(SONDE_CSV_LIBRARY csv REQUIRED)
find_library(SONDE_NLOPT_LIBRARY nlopt REQUIRED) # Debian's configuration needs its C++ build too.
