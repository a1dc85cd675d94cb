include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/probdp)

install(TARGETS probdp EXPORT probdpTargets)
install(DIRECTORY include/probdp TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(PROBDP_BUILD_COMMAND)
  install(TARGETS probdp_command)
endif()

install(EXPORT probdpTargets NAMESPACE probdp:: DESTINATION ${config_dir})
configure_package_config_file(tools/cmake/probdpConfig.cmake.in probdpConfig.cmake
                              INSTALL_DESTINATION ${config_dir})
write_basic_package_version_file(probdpConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/probdpConfig.cmake
              ${PROJECT_BINARY_DIR}/probdpConfigVersion.cmake
              tools/cmake/dependencies.cmake
        DESTINATION ${config_dir})

# Paths relative to the .pc file, so that the installation can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
if(PROBDP_BUILD_COMMAND)
  set(pc_command_flag -DPROBDP_PREBUILT_COMMAND)
endif()
configure_file(tools/cmake/probdp.pc.in probdp.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/probdp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
probdp_write_wrapper(to_install/probdp-c++ ${bin_to_include} ${bin_to_lib})
install(PROGRAMS ${PROJECT_BINARY_DIR}/to_install/probdp-c++ TYPE BIN)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The probdp project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libboost1.81-dev | libboost-dev (>= 1.81), libgmp-dev, libmpfr-dev")
  include(CPack)
endif()
