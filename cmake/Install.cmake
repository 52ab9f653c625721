# A relocatable package, and a tarball of it through CPack. The build folder is a package too.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Pentathlon)

install(DIRECTORY kernels/pentathlon TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp" PATTERN "*.h"
        PATTERN "*.cu")
install(DIRECTORY ${PENTATHLON_TUNED_DIR}/pentathlon TYPE INCLUDE)
install(TARGETS pentathlon_kernels EXPORT PentathlonTargets)
install(EXPORT PentathlonTargets NAMESPACE Pentathlon:: DESTINATION ${package_dir})
set(helpers AddBenchmark.cmake InspectKokkos.cmake OptionalKokkosKernels.cmake RecordBuild.cmake
            StampCommit.cmake build_info.cpp.in)
list(TRANSFORM helpers PREPEND cmake/)
install(FILES ${helpers} DESTINATION ${package_dir})

install(FILES cmake/Dynamic.cmake DESTINATION ${package_dir}/dynamic RENAME CMakeLists.txt)
set(has_dynamic OFF)
if(TARGET pentathlon_dynamic)
  set(has_dynamic ON)
  pentathlon_cuda_architecture(packaged_architecture)
  install(TARGETS pentathlon_dynamic EXPORT PentathlonDynamicTargets)
  install(EXPORT PentathlonDynamicTargets NAMESPACE Pentathlon:: DESTINATION ${package_dir})
endif()

set(include_dir ${CMAKE_INSTALL_INCLUDEDIR})
configure_package_config_file(cmake/PentathlonConfig.cmake.in installed/PentathlonConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS include_dir)
write_basic_package_version_file(PentathlonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/installed/PentathlonConfig.cmake
              ${PROJECT_BINARY_DIR}/PentathlonConfigVersion.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  foreach(helper IN LISTS helpers)
    configure_file(${helper} ${PROJECT_BINARY_DIR} COPYONLY)
  endforeach()
  configure_file(cmake/Dynamic.cmake dynamic/CMakeLists.txt COPYONLY)
  export(EXPORT PentathlonTargets NAMESPACE Pentathlon:: FILE PentathlonTargets.cmake)
  if(has_dynamic)
    export(EXPORT PentathlonDynamicTargets NAMESPACE Pentathlon:: FILE PentathlonDynamicTargets.cmake)
  endif()
  set(include_dir ${PENTATHLON_INCLUDE_DIR})
  configure_package_config_file(cmake/PentathlonConfig.cmake.in PentathlonConfig.cmake
                                INSTALL_DESTINATION . INSTALL_PREFIX ${PROJECT_BINARY_DIR}
                                PATH_VARS include_dir)
endif()

# A wheel has the Python package and the command in places of its own.
if(PENTATHLON_BENCHMARKS AND NOT SKBUILD)
  install(PROGRAMS scripts/pentathlon TYPE BIN)
  install(DIRECTORY python/pentathlon DESTINATION ${CMAKE_INSTALL_DATADIR}/pentathlon
          PATTERN __pycache__ EXCLUDE)
endif()

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/pentathlon)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
