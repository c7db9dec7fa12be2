# libsonde, once for each level of vector instructions. The modules add their objects to each.
#
# The portable levels are laid out as glibc's loader expects, so it picks the best that the CPU has.
# A native build makes them only for installing.
foreach(level ${sonde_levels})
  if(level STREQUAL sonde_own_level)
    set(folder ${PROJECT_BINARY_DIR})
  elseif(level STREQUAL sonde_plain_level)
    set(folder ${PROJECT_BINARY_DIR}/portable)
  elseif(SONDE_NATIVE)
    set(folder ${PROJECT_BINARY_DIR}/portable/glibc-hwcaps/${level})
  else()
    set(folder ${PROJECT_BINARY_DIR}/glibc-hwcaps/${level})
  endif()

  add_library(sonde_${level} SHARED)
  set_target_properties(
    sonde_${level}
    PROPERTIES OUTPUT_NAME sonde
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
               LIBRARY_OUTPUT_DIRECTORY ${folder}
               BUILD_RPATH "$ORIGIN;${PROJECT_BINARY_DIR}")
  # Binding the library's calls to itself at link time keeps them direct, and the start quick.
  target_link_options(sonde_${level} PRIVATE LINKER:-Bsymbolic-functions)
  if(NOT SONDE_FUZZ) # Clang links its sanitizers into the program alone.
    target_link_options(sonde_${level} PRIVATE LINKER:--no-undefined)
  endif()
  if(SONDE_NATIVE AND NOT level STREQUAL native)
    set_target_properties(sonde_${level} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

add_library(sonde::sonde ALIAS sonde_${sonde_own_level})
