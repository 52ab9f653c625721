# The project that `pentathlon --with FILE` builds. That file's kernel is the only variant of its
# bench_<problem>, and of the library race_<problem>, which `solve --race` loads. The command writes
# user_kernel.cpp into the build folder.

cmake_minimum_required(VERSION 3.22)
project(PentathlonUserKernel LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(Contents.cmake)
find_package(Kokkos REQUIRED)

add_library(user_kernel OBJECT "${PROJECT_BINARY_DIR}/user_kernel.cpp")
target_include_directories(user_kernel PRIVATE "${PENTATHLON_SDK_INCLUDE_DIR}"
                                         "${PENTATHLON_SDK_TUNED_DIR}")
target_compile_features(user_kernel PRIVATE cxx_std_17)
target_compile_options(user_kernel PRIVATE ${PENTATHLON_SDK_COMPILE_OPTIONS})
# With these, a memory checker or a profiler can name the file's lines.
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(user_kernel PRIVATE -lineinfo)
else()
  target_compile_options(user_kernel PRIVATE -g1)
endif()

set(libraries ${PENTATHLON_SDK_LIBRARIES})
if(PENTATHLON_SDK_IS_PORTABLE)
  target_compile_definitions(user_kernel PRIVATE PENTATHLON_PORTABLE)
endif()
if(PENTATHLON_SDK_HAS_DYNAMIC)
  target_compile_definitions(user_kernel PRIVATE PENTATHLON_HAS_DYNAMIC)
  list(APPEND libraries "${PENTATHLON_SDK_DYNAMIC_DIR}/libpentathlon_dynamic.a"
       "${PENTATHLON_SDK_CUDADEVRT}")
endif()
if(PENTATHLON_SDK_KOKKOS_KERNELS)
  find_package(KokkosKernels REQUIRED)
  target_compile_definitions(user_kernel PRIVATE PENTATHLON_HAS_KOKKOS_KERNELS)
endif()
target_link_libraries(user_kernel PUBLIC ${PENTATHLON_SDK_KOKKOS_KERNELS} Kokkos::kokkos)

set(sdk "${PROJECT_SOURCE_DIR}")
# With no problem, the file is a traced Python function. It uses the Kokkos inside libpentathlon,
# which comes first for that reason. Its integers wrap, as NumPy's do.
if(NOT PROBLEMS)
  if(NOT Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(user_kernel PRIVATE -g0 -fwrapv -fno-math-errno)
  endif()
  add_library(traced MODULE)
  set_target_properties(traced PROPERTIES PREFIX "" SUFFIX "")
  target_link_options(traced PRIVATE ${PENTATHLON_SDK_LINK_OPTIONS})
  target_link_libraries(traced PRIVATE "${sdk}/../libpentathlon.so" user_kernel)
endif()

foreach(problem IN LISTS PROBLEMS)
  add_executable(bench_${problem})
  target_link_options(bench_${problem} PRIVATE ${PENTATHLON_SDK_LINK_OPTIONS})
  target_link_libraries(bench_${problem} PRIVATE "${sdk}/libuser_kernel_main.a"
                        "${sdk}/libsuite_${problem}.a" ${libraries} user_kernel)

  add_library(race_${problem} MODULE)
  set_target_properties(race_${problem} PROPERTIES PREFIX "" SUFFIX "")
  target_link_options(
    race_${problem} PRIVATE ${PENTATHLON_SDK_LINK_OPTIONS} "LINKER:--version-script=${sdk}/exports.map"
    LINKER:--undefined=pentathlon_race_user_kernel,--undefined=pentathlon_${problem}_operations)
  # The problem and the C interface use each other.
  set(suite "${sdk}/libsuite_${problem}.a")
  target_link_libraries(race_${problem} PRIVATE "${suite}" "${sdk}/libcapi.a" "${suite}" ${libraries}
                        user_kernel)
endforeach()
