# Pentathlon::kernels, and with CUDA Pentathlon::dynamic.

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()

add_library(pentathlon_kernels INTERFACE)
add_library(Pentathlon::kernels ALIAS pentathlon_kernels)
set_target_properties(pentathlon_kernels PROPERTIES EXPORT_NAME kernels)
target_include_directories(
  pentathlon_kernels INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pentathlon_kernels INTERFACE cxx_std_17)
target_link_libraries(pentathlon_kernels INTERFACE Kokkos::kokkos)

# The target has one name in a stand-alone Kokkos Kernels and another in Trilinos.
if(NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels QUIET)
endif()
set(PENTATHLON_HAS_KOKKOS_KERNELS OFF)
foreach(target Kokkos::kokkoskernels KokkosKernels::all_libs)
  if(TARGET ${target} AND NOT PENTATHLON_HAS_KOKKOS_KERNELS)
    set(PENTATHLON_HAS_KOKKOS_KERNELS ON)
    target_link_libraries(pentathlon_kernels INTERFACE ${target})
    target_compile_definitions(pentathlon_kernels INTERFACE PENTATHLON_HAS_KOKKOS_KERNELS)
  endif()
endforeach()
if(NOT PENTATHLON_HAS_KOKKOS_KERNELS)
  message(STATUS "Kokkos Kernels was not found: the sparse graph and the spmv stencil are left out")
endif()

if(Kokkos_ENABLE_CUDA AND PENTATHLON_DYNAMIC)
  # Kokkos names its architecture as, say, HOPPER90.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "${Kokkos_ARCH}" MATCHES
                                              "(VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)([0-9]+)")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_2})
  endif()
  enable_language(CUDA)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/pentathlon/*/*.cu)
endif()
if(Kokkos_ENABLE_CUDA AND PENTATHLON_DYNAMIC AND sources)
  # Device launches need relocatable device code, which Kokkos refuses unless it was built with it.
  # This library includes no Kokkos header and resolves its device symbols itself.
  add_library(pentathlon_dynamic STATIC ${sources})
  add_library(Pentathlon::dynamic ALIAS pentathlon_dynamic)
  set_target_properties(
    pentathlon_dynamic
    PROPERTIES EXPORT_NAME dynamic
               CUDA_STANDARD 17
               CUDA_SEPARABLE_COMPILATION ON
               CUDA_RESOLVE_DEVICE_SYMBOLS ON
               CUDA_RUNTIME_LIBRARY None
               POSITION_INDEPENDENT_CODE ON)
  target_include_directories(pentathlon_dynamic PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
  target_compile_definitions(pentathlon_dynamic INTERFACE PENTATHLON_HAS_DYNAMIC)
  find_library(PENTATHLON_CUDADEVRT cudadevrt REQUIRED HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
  target_link_libraries(pentathlon_dynamic INTERFACE Pentathlon::kernels
                                                     $<BUILD_INTERFACE:${PENTATHLON_CUDADEVRT}>)
endif()
