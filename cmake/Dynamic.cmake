# Pentathlon::dynamic, for the GPU that Kokkos compiles for, from the sources under
# PENTATHLON_INCLUDE_DIR. The package holds this file too, for a Kokkos that its library does not fit.

# A project that enables CUDA has CMake's default here, which is an old GPU.
pentathlon_cuda_architecture(architecture)
if(architecture AND NOT architecture IN_LIST CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "CUDA architectures")
  set(CMAKE_CUDA_ARCHITECTURES ${architecture})
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} is of CUDA ${CMAKE_CUDA_COMPILER_VERSION}, and CUDA 12 "
                      "is the minimum. Set CMAKE_CUDA_COMPILER to a newer nvcc.")
endif()

# Device launches need relocatable device code, which Kokkos refuses unless it was built with it.
# This library includes no Kokkos header and resolves its device symbols itself.
file(GLOB sources CONFIGURE_DEPENDS ${PENTATHLON_INCLUDE_DIR}/pentathlon/*/variants/*/*.cu)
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
target_include_directories(pentathlon_dynamic PRIVATE ${PENTATHLON_INCLUDE_DIR}
                                                      ${PENTATHLON_TUNED_DIR})
target_compile_definitions(pentathlon_dynamic INTERFACE PENTATHLON_HAS_DYNAMIC)
find_library(PENTATHLON_CUDADEVRT cudadevrt REQUIRED HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
target_link_libraries(pentathlon_dynamic INTERFACE Pentathlon::kernels
                                                   $<BUILD_INTERFACE:${PENTATHLON_CUDADEVRT}>)
