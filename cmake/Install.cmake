# A relocatable package, and a tarball of it through CPack.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Pentathlon)

install(DIRECTORY kernels/pentathlon TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(TARGETS pentathlon_kernels EXPORT PentathlonTargets)
if(TARGET pentathlon_dynamic)
  install(TARGETS pentathlon_dynamic EXPORT PentathlonTargets)
endif()
install(EXPORT PentathlonTargets NAMESPACE Pentathlon:: DESTINATION ${package_dir})

configure_package_config_file(cmake/PentathlonConfig.cmake.in PentathlonConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(PentathlonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/PentathlonConfig.cmake
              ${PROJECT_BINARY_DIR}/PentathlonConfigVersion.cmake DESTINATION ${package_dir})

if(PENTATHLON_BENCHMARKS)
  install(PROGRAMS scripts/pentathlon TYPE BIN)
  install(DIRECTORY scripts/pentathlon_cli DESTINATION ${CMAKE_INSTALL_DATADIR}/pentathlon
          PATTERN __pycache__ EXCLUDE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
