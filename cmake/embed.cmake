# sonde_read(VARIABLE FILE...)
#
# Sets VARIABLE to the files' joined text, and configures again whenever one of them changes.
function(sonde_read variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(all "")
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

# sonde_embed(MODULE NAME TEXT)
#
# Lets the module's sources `#include "NAME.inc"`, which is TEXT as a string literal.
function(sonde_embed module name text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT [[R"embedded(@text@)embedded"]] @ONLY)
  target_include_directories(sonde_${module}_private INTERFACE ${folder})
endfunction()
