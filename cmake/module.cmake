# sonde_module(NAME [USES module...] [LINKS library...])
#
# Makes the current folder a part of libsonde, with headers spelled "sonde/NAME/...".
# Each module has an include root of its own, so including one that is not in USES fails to compile.
# LINKS are third-party libraries, which stay out of the module's public headers. They go on the
# target sonde_NAME_private, as does anything else that only the module's sources need.
# Sources in a folder named plugin are left for sonde_on_demand().
function(sonde_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
  list(FILTER sources EXCLUDE REGEX "/plugin/[^/]+$")
  list(TRANSFORM ARG_USES PREPEND sonde_)

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/sonde)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/sonde/${name} SYMBOLIC)

  add_library(sonde_${name} INTERFACE)
  target_include_directories(sonde_${name} INTERFACE ${root})
  target_link_libraries(sonde_${name} INTERFACE sonde_toolchain fmt::fmt ${ARG_USES})
  add_library(sonde_${name}_private INTERFACE)
  target_link_libraries(sonde_${name}_private INTERFACE sonde_${name} ${ARG_LINKS})

  foreach(level ${sonde_levels})
    set(objects sonde_${name}_${level})
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${objects} PRIVATE sonde_${name}_private)
    set_target_properties(${objects} PROPERTIES SONDE_LEVEL ${level})
    if(NOT level STREQUAL sonde_own_level)
      set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    target_link_libraries(sonde_${level} PRIVATE $<BUILD_INTERFACE:${objects}>
                          PUBLIC $<BUILD_INTERFACE:sonde_${name}>)
  endforeach()
endfunction()

# sonde_on_demand(TARGET FOLDER MODULE [LIBRARY...])
#
# Makes FOLDER's sources a shared library that libsonde opens by name when it first needs it, so that
# the LIBRARYs are optional and slow no other start. It sees MODULE's headers.
function(sonde_on_demand target folder module)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE sonde_${module} ${ARGN})
  set_target_properties(${target} PROPERTIES SONDE_LEVEL ${sonde_plain_level}
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set_property(GLOBAL APPEND PROPERTY sonde_on_demand ${target})
  foreach(level ${sonde_levels})
    add_dependencies(sonde_${level} ${target})
  endforeach()
endfunction()
