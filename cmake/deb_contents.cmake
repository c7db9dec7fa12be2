# CPack runs this between installing and packing, to add what Debian expects.
set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
execute_process(COMMAND gzip -9n ${usr}/share/man/man1/sonde.1 COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${usr}/share/doc/sonde/LICENSE ${usr}/share/doc/sonde/copyright)

# CPack's own search would make the on-demand libraries' needs, such as GDAL, into Depends.
file(GLOB_RECURSE needed ${usr}/libsonde.so.*)
file(GLOB_RECURSE on_demand ${usr}/libsonde_*.so)
set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${scratch}/debian/control "")
file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN) # It marks the root, for $ORIGIN.
execute_process(
  COMMAND dpkg-shlibdeps -O --warnings=0 -dDepends ${needed} -dRecommends ${on_demand}
  WORKING_DIRECTORY ${scratch}
  OUTPUT_VARIABLE fields
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)
foreach(field Depends Recommends)
  if(fields MATCHES "shlibs:${field}=([^\n]+)")
    string(TOUPPER ${field} field)
    set(CPACK_DEBIAN_PACKAGE_${field} ${CMAKE_MATCH_1})
  endif()
endforeach()
