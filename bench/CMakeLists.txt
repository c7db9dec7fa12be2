find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sonde_bench ${sources} ${PROJECT_SOURCE_DIR}/tests/support/normal_mixture.cpp)
target_include_directories(sonde_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sonde_bench PRIVATE sonde::sonde Eigen3::Eigen benchmark::benchmark_main)
set_target_properties(sonde_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(sonde_call library/main.cpp)
target_link_libraries(sonde_call PRIVATE sonde::sonde Eigen3::Eigen TBB::tbb)
set_target_properties(sonde_call PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
