cmake_minimum_required(VERSION 3.22)
if(SKBUILD)
  include(cmake/Wheel.cmake)
endif()
project(
  Pentathlon
  VERSION 1.0.0
  DESCRIPTION "Five GPU problems, each solved several ways in Kokkos, checked and ranked"
  LANGUAGES CXX)

# Inside another project only the library is built, which needs nothing but Kokkos, and the harness if
# that project calls pentathlon_add_benchmark.
option(PENTATHLON_BENCHMARKS "Build the benchmarks and libpentathlon" ${PROJECT_IS_TOP_LEVEL})
option(PENTATHLON_TESTS "Build the tests, which need the benchmarks" ${PENTATHLON_BENCHMARKS})
option(PENTATHLON_DYNAMIC "With CUDA, build the sort that launches kernels from the device" ON)
option(PENTATHLON_PORTABLE "With CUDA, run the code that any other GPU gets" OFF)
option(PENTATHLON_WERROR "Treat warnings as errors" OFF)
option(PENTATHLON_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
set(PENTATHLON_TUNING "" CACHE STRING "A file from `pentathlon tune`; empty for the shipped tables")
set(PENTATHLON_PROBLEMS "" CACHE STRING "The problems to build binaries for; empty for all")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(PENTATHLON_BACKEND)
    include(cmake/Presets.cmake)
  endif()
endif()

include(GNUInstallDirs)
include(cmake/Library.cmake)
set_property(GLOBAL PROPERTY PENTATHLON_SOURCE_DIR ${PROJECT_SOURCE_DIR})
include(cmake/AddBenchmark.cmake)

if(PENTATHLON_BENCHMARKS)
  include(cmake/CompileOptions.cmake)
  include(cmake/Sdk.cmake)
  include(cmake/Harness.cmake)
  add_subdirectory(src)
  add_subdirectory(suites)
  if(PENTATHLON_TESTS)
    enable_testing()
    add_subdirectory(tests)
    # On a host the tests of the package build them.
    if(PENTATHLON_GPU)
      add_subdirectory(examples)
    endif()
  endif()
endif()

include(cmake/Install.cmake)
