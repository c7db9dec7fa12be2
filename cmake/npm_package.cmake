# A checkout's builds share one folder. Sources that another project fetched are left as they are.
set(npm_packages ${PROJECT_BINARY_DIR}/npm)
if(PROJECT_IS_TOP_LEVEL)
  set(npm_packages ${PROJECT_SOURCE_DIR}/.cache/npm)
endif()
set(SONDE_NPM_PACKAGES ${npm_packages}
    CACHE PATH "A folder of npm packages, as `npm pack` saves them. npm fetches those it lacks")

# sonde_npm_file(VARIABLE NAME VERSION SHA256 FILE)
#
# Sets VARIABLE to the text of FILE in an npm package, once the package's hash is checked.
function(sonde_npm_file variable name version sha256 file)
  set(package ${SONDE_NPM_PACKAGES}/${name}-${version}.tgz)
  if(NOT EXISTS ${package})
    message(STATUS "Fetching ${name} ${version} with npm")
    file(MAKE_DIRECTORY ${SONDE_NPM_PACKAGES})
    execute_process(
      COMMAND npm pack --ignore-scripts --loglevel error ${name}@${version}
      WORKING_DIRECTORY ${SONDE_NPM_PACKAGES}
      RESULT_VARIABLE status
      OUTPUT_QUIET)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR
              "Reports need ${package}, and npm is missing or could not fetch it. Install npm; or "
              "run `npm pack ${name}@${version}` on a machine with a network, and copy the result "
              "to that folder, or to one that you name with -D SONDE_NPM_PACKAGES=FOLDER.")
    endif()
  endif()

  file(SHA256 ${package} found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${package} has the SHA-256 ${found}, not ${sha256}. "
                        "Remove it to have it fetched again.")
  endif()

  set(unpacked ${PROJECT_BINARY_DIR}/npm/${name}-${version})
  file(ARCHIVE_EXTRACT INPUT ${package} DESTINATION ${unpacked} PATTERNS package/${file})
  file(READ ${unpacked}/package/${file} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
