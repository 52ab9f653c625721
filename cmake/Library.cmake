# Pentathlon::kernels, and with CUDA Pentathlon::dynamic.

include(${CMAKE_CURRENT_LIST_DIR}/InspectKokkos.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OptionalKokkosKernels.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Tuning.cmake)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()
pentathlon_objection_to_kokkos(objection "${PENTATHLON_BENCHMARKS}")
if(objection)
  message(FATAL_ERROR "Pentathlon cannot use this Kokkos: ${objection}")
endif()

set(PENTATHLON_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/kernels)
set(PENTATHLON_TUNED_DIR ${PROJECT_BINARY_DIR}/include)
pentathlon_write_tuned_header("${PENTATHLON_TUNING}" ${PENTATHLON_TUNED_DIR}
                              PENTATHLON_TUNING_SUMMARY)
add_library(pentathlon_kernels INTERFACE)
add_library(Pentathlon::kernels ALIAS pentathlon_kernels)
set_target_properties(pentathlon_kernels PROPERTIES EXPORT_NAME kernels)
target_include_directories(
  pentathlon_kernels INTERFACE $<BUILD_INTERFACE:${PENTATHLON_INCLUDE_DIR}>
                               $<BUILD_INTERFACE:${PENTATHLON_TUNED_DIR}>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pentathlon_kernels INTERFACE cxx_std_17)
target_link_libraries(pentathlon_kernels INTERFACE Kokkos::kokkos)
if(PENTATHLON_PORTABLE)
  target_compile_definitions(pentathlon_kernels INTERFACE PENTATHLON_PORTABLE)
endif()

pentathlon_find_kokkos_kernels(kokkos_kernels)
set(PENTATHLON_HAS_KOKKOS_KERNELS OFF)
if(kokkos_kernels)
  set(PENTATHLON_HAS_KOKKOS_KERNELS ON)
  target_link_libraries(pentathlon_kernels INTERFACE $<BUILD_INTERFACE:${kokkos_kernels}>)
  target_compile_definitions(pentathlon_kernels
                             INTERFACE $<BUILD_INTERFACE:PENTATHLON_HAS_KOKKOS_KERNELS>)
endif()

if(Kokkos_ENABLE_CUDA AND PENTATHLON_DYNAMIC AND NOT PENTATHLON_PORTABLE)
  include(${CMAKE_CURRENT_LIST_DIR}/Dynamic.cmake)
endif()
