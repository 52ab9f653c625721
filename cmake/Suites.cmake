# Functions that turn folders into targets.

# For a target that includes nothing of Kokkos.
function(pentathlon_compile_plainly target)
  if(Kokkos_ENABLE_HIP)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
                                           ${CMAKE_COMMAND} -E env HIP_COMPILE_CXX_AS_HIP=0)
  elseif(PENTATHLON_CCACHE)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${PENTATHLON_CCACHE})
  endif()
endfunction()

# A static library, or with EXECUTABLE a program, of `folder`.
# Only the files in `folder`/device see Kokkos and, for a GPU, go
# through its compiler; they form the target `name`_device. The rest is plain C++, which compiles many times
# faster, and without fused multiply-adds, as the references need.
function(pentathlon_add_folder name folder)
  file(GLOB plain_sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB device_sources CONFIGURE_DEPENDS ${folder}/device/*.cpp)
  cmake_parse_arguments(PARSE_ARGV 2 arg "EXECUTABLE" "" "")
  if(arg_EXECUTABLE)
    add_executable(${name} ${plain_sources})
  else()
    add_library(${name} STATIC ${plain_sources})
  endif()
  target_link_libraries(${name} PUBLIC pentathlon_headers)
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  pentathlon_compile_plainly(${name})
  if(NOT device_sources)
    return()
  endif()

  add_library(${name}_device OBJECT ${device_sources})
  target_link_libraries(${name}_device PRIVATE pentathlon_headers Pentathlon::kernels)
  if(TARGET Pentathlon::dynamic)
    target_link_libraries(${name}_device PRIVATE Pentathlon::dynamic)
  endif()
  # Kokkos's redirection to nvcc does not see past a launcher.
  if(PENTATHLON_CCACHE AND NOT PENTATHLON_GPU)
    set_property(TARGET ${name}_device PROPERTY CXX_COMPILER_LAUNCHER ${PENTATHLON_CCACHE})
  endif()
  target_link_libraries(${name} PRIVATE ${name}_device)
endfunction()

# bench_`problem` from suites/`problem`, and solve_`problem` if that has a solve.cpp.
function(pentathlon_add_suite problem)
  set(folder ${PROJECT_SOURCE_DIR}/suites/${problem})
  pentathlon_add_folder(suite_${problem} ${folder})
  target_link_libraries(suite_${problem} PUBLIC harness)
  pentathlon_add_to_kit(suite_${problem})
  include(${folder}/suite.cmake OPTIONAL)

  set(programs bench)
  if(EXISTS ${folder}/solve.cpp)
    list(APPEND programs solve)
  endif()
  foreach(program IN LISTS programs)
    add_executable(${program}_${problem})
    target_link_libraries(${program}_${problem} PRIVATE ${program}_main suite_${problem})
    set_target_properties(
      ${program}_${problem} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                       INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(${program}_${problem} guest_${program}_main problem_main)
    install(TARGETS ${program}_${problem})
  endforeach()
  add_dependencies(benchmarks bench_${problem})
endfunction()
