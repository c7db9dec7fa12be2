# What `cmake --install` puts in place. It finds its own parts by $ORIGIN, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(sonde_library sonde_${sonde_plain_level})
get_property(sonde_on_demand GLOBAL PROPERTY sonde_on_demand)
list(TRANSFORM sonde_portable_levels PREPEND sonde_ OUTPUT_VARIABLE sonde_portable_libraries)

add_custom_command(OUTPUT sonde.1 COMMAND sonde --manual > sonde.1 DEPENDS sonde sonde::sonde)
add_custom_target(sonde_portable DEPENDS sonde.1)
add_dependencies(sonde_portable sonde ${sonde_portable_libraries})
list(JOIN sonde_portable_levels " and " levels)
install(CODE "
  message(STATUS \"Building what is missing of Sonde for any CPU (${levels})\")
  execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${CMAKE_BINARY_DIR}\" --target sonde_portable
                  COMMAND_ERROR_IS_FATAL ANY)")

# sonde_install(TARGET FOLDER [ARGUMENT...])
#
# Installs TARGET in FOLDER, from where it finds our libraries, and others where it was linked to them.
function(sonde_install target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${from} OUTPUT_VARIABLE way)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${way}
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} ${ARGN} DESTINATION ${folder})
endfunction()

sonde_install(sonde ${CMAKE_INSTALL_BINDIR} EXPORT sonde)
sonde_install(${sonde_library} ${CMAKE_INSTALL_LIBDIR} EXPORT sonde)
foreach(level ${sonde_portable_levels})
  if(NOT level STREQUAL sonde_plain_level)
    sonde_install(sonde_${level} ${CMAKE_INSTALL_LIBDIR}/glibc-hwcaps/${level} LIBRARY NAMELINK_SKIP)
  endif()
endforeach()
foreach(target ${sonde_on_demand})
  sonde_install(${target} ${CMAKE_INSTALL_LIBDIR})
endforeach()

# CMake pads a search path that it will change on installing with empty entries, and the loader takes
# those for the current folder. So these have one path, for the build folder and the installed one.
get_target_property(installed_path sonde INSTALL_RPATH)
set_target_properties(sonde PROPERTIES INSTALL_RPATH "$ORIGIN;${installed_path}")
set_target_properties(sonde ${sonde_on_demand} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
if(NOT SONDE_NATIVE) # Otherwise the build folder's library is not one that is installed.
  set_target_properties(${sonde_portable_libraries} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()

# For find_package(sonde). Before version 1, a new minor version may change any interface.
set_target_properties(sonde PROPERTIES EXPORT_NAME program)
set_target_properties(${sonde_library} PROPERTIES EXPORT_NAME sonde)
target_compile_features(${sonde_library} INTERFACE cxx_std_20)
target_link_libraries(${sonde_library} INTERFACE $<INSTALL_INTERFACE:fmt::fmt>)
target_include_directories(${sonde_library} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
write_basic_package_version_file(sonde-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/sonde-config.cmake.in sonde-config.cmake @ONLY)
file(GENERATE OUTPUT sonde-targets.cmake INPUT ${PROJECT_SOURCE_DIR}/cmake/build_targets.cmake.in)
install(EXPORT sonde NAMESPACE sonde:: FILE sonde-targets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sonde)
install(FILES ${PROJECT_BINARY_DIR}/sonde-config.cmake ${PROJECT_BINARY_DIR}/sonde-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sonde)

configure_file(cmake/install_headers.cmake.in install_headers.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/install_headers.cmake)

set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/sonde)
install(FILES ${PROJECT_BINARY_DIR}/sonde.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES CHANGELOG.md LICENSE NOTICE.md README.md DESTINATION ${documents})
install(DIRECTORY docs examples studies DESTINATION ${documents}
        REGEX "/(examples/[^/]+/build[^/]*|studies/lau\\.csv|[^/]+\\.h5|[^/]+\\.html)$" EXCLUDE)

# The licences of what is compiled in. Debian keeps those of its packages in a known place.
foreach(package libboost-dev libeigen3-dev libfmt-dev libhwy-dev libnanoflann-dev librandom123-dev
                libtomlplusplus-dev nlohmann-json3-dev pybind11-dev tao-pegtl-dev)
  if(EXISTS /usr/share/doc/${package}/copyright AND NOT in_conda)
    configure_file(/usr/share/doc/${package}/copyright licences/${package}.txt COPYONLY)
  endif()
endforeach()
foreach(name vega vega_lite d3)
  get_directory_property(text DIRECTORY analysis DEFINITION ${name}_licence)
  file(CONFIGURE OUTPUT licences/${name}.txt CONTENT "@text@" @ONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences DESTINATION ${documents})

# A wheel is all of the above inside the Python package's folder, which setup.py makes the prefix.
if(SONDE_WHEEL)
  add_dependencies(sonde_portable sonde_python)
  sonde_install(sonde_python .)
endif()
