# The project that `pentathlon --with FILE` builds: bench_<problem> and solve_<problem>, with that
# file's kernel as their only variant. The command writes guest.cpp into the build folder.

cmake_minimum_required(VERSION 3.22)
project(PentathlonGuest LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
include(Contents.cmake)
find_package(Kokkos REQUIRED)

add_library(guest OBJECT "${PROJECT_BINARY_DIR}/guest.cpp")
target_include_directories(guest PRIVATE "${PENTATHLON_KIT_INCLUDE_DIR}"
                                         "${PENTATHLON_KIT_TUNED_DIR}")
target_compile_features(guest PRIVATE cxx_std_17)
target_compile_options(guest PRIVATE ${PENTATHLON_KIT_COMPILE_OPTIONS})
# With these, a memory checker or a profiler can name the file's lines.
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(guest PRIVATE -lineinfo)
else()
  target_compile_options(guest PRIVATE -g1)
endif()

set(libraries ${PENTATHLON_KIT_LIBRARIES})
if(PENTATHLON_KIT_IS_PORTABLE)
  target_compile_definitions(guest PRIVATE PENTATHLON_PORTABLE)
endif()
if(PENTATHLON_KIT_HAS_DYNAMIC)
  target_compile_definitions(guest PRIVATE PENTATHLON_HAS_DYNAMIC)
  list(APPEND libraries "${PENTATHLON_KIT_DYNAMIC_DIR}/libpentathlon_dynamic.a"
       "${PENTATHLON_KIT_CUDADEVRT}")
endif()
if(PENTATHLON_KIT_KOKKOS_KERNELS)
  find_package(KokkosKernels REQUIRED)
  target_compile_definitions(guest PRIVATE PENTATHLON_HAS_KOKKOS_KERNELS)
endif()
target_link_libraries(guest PUBLIC ${PENTATHLON_KIT_KOKKOS_KERNELS} Kokkos::kokkos)

foreach(problem IN LISTS PROBLEMS)
  foreach(program bench solve)
    add_executable(${program}_${problem})
    target_link_options(${program}_${problem} PRIVATE ${PENTATHLON_KIT_LINK_OPTIONS})
    target_link_libraries(
      ${program}_${problem}
      PRIVATE "${PROJECT_SOURCE_DIR}/libguest_${program}_main.a"
              "${PROJECT_SOURCE_DIR}/libsuite_${problem}.a" ${libraries} guest)
  endforeach()
endforeach()
