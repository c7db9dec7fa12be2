cmake_minimum_required(VERSION 3.25)
project(nearby LANGUAGES CXX)

find_package(sonde 0.1 REQUIRED)
add_library(nearby MODULE nearby.cpp)
target_link_libraries(nearby PRIVATE sonde::sonde)

enable_testing()
add_test(NAME conformance COMMAND sonde::program check $<TARGET_FILE:nearby>)
