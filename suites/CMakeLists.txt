# Each folder here is a problem.
if(NOT PENTATHLON_PROBLEMS)
  file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */cases.cpp)
  list(TRANSFORM cases REPLACE "/cases.cpp$" "" OUTPUT_VARIABLE PENTATHLON_PROBLEMS)
  set(PENTATHLON_PROBLEMS ${PENTATHLON_PROBLEMS} PARENT_SCOPE)
endif()

add_custom_target(benchmarks)
foreach(problem IN LISTS PENTATHLON_PROBLEMS)
  pentathlon_add_suite(${problem})
endforeach()
