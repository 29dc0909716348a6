# Installing and packaging. The folders are fixed, since csimc finds the runtime from its own place.
include(CMakePackageConfigHelpers)

set(targets csim_runtime)
if(CSIM_BUILD_COMPILER)
  list(APPEND targets csimc csim_model csim_library)
  configure_file(docs/csimc.1.in csimc.1 @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/csimc.1 DESTINATION share/man/man1)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/csim DESTINATION lib)
endif()
if(TARGET csim-mpi)
  install(TARGETS csim-mpi DESTINATION bin)
endif()
install(TARGETS ${targets} EXPORT csim-targets
        RUNTIME DESTINATION bin ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY runtime/include/csim DESTINATION include)
install(DIRECTORY docs/ DESTINATION share/doc/csim PATTERN *.in EXCLUDE)
install(DIRECTORY samples third_party DESTINATION share/doc/csim)

write_basic_package_version_file(csim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT csim-targets NAMESPACE csim:: DESTINATION lib/cmake/csim)
install(FILES cmake/csim-config.cmake cmake/csim-models.cmake
              ${PROJECT_BINARY_DIR}/csim-config-version.cmake DESTINATION lib/cmake/csim)
configure_file(cmake/csim.pc.in csim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/csim.pc DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR C-SIM)
set(CPACK_PACKAGE_CONTACT C-SIM CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
    "csimc compiles discrete-event models into checked, fast executables and libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS binutils)
# Only recommended, since on Debian 12 it must come from elsewhere.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:${oldest_GNU})")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
