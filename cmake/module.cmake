# sonde_module(NAME [USES module...] [LINKS library...])
#
# Makes the current folder the library sonde::NAME, with headers spelled "sonde/NAME/...".
# Each module has an include root of its own, so including one that is not in USES fails to compile.
# LINKS are third-party libraries, which stay out of the module's public headers.
# Sources in a folder named plugin are left for a shared library of their own.
function(sonde_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
  list(FILTER sources EXCLUDE REGEX "/plugin/[^/]+$")
  list(TRANSFORM ARG_USES PREPEND sonde::)

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/sonde)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/sonde/${name} SYMBOLIC)

  add_library(sonde_${name} STATIC ${sources})
  add_library(sonde::${name} ALIAS sonde_${name})
  target_include_directories(sonde_${name} PUBLIC ${root})
  target_link_libraries(
    sonde_${name}
    PUBLIC sonde_toolchain fmt::fmt ${ARG_USES}
    PRIVATE ${ARG_LINKS})
endfunction()
