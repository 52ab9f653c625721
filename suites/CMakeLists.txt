# Each folder here is a problem.
if(NOT PENTATHLON_PROBLEMS)
  file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */cases.cpp)
  list(TRANSFORM cases REPLACE "/cases.cpp$" "" OUTPUT_VARIABLE PENTATHLON_PROBLEMS)
  set(PENTATHLON_PROBLEMS ${PENTATHLON_PROBLEMS} PARENT_SCOPE)
endif()

add_custom_target(benchmarks)

# libpentathlon.so holds the C interface and each problem's operations, and exports the former.
set(exports ${PROJECT_SOURCE_DIR}/src/capi/exports.map)
add_library(library SHARED ${PROJECT_SOURCE_DIR}/src/library.cpp)
pentathlon_compile_plainly(library)
target_link_options(library PRIVATE LINKER:--version-script=${exports})
set_target_properties(
  library PROPERTIES OUTPUT_NAME pentathlon LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                     INSTALL_RPATH_USE_LINK_PATH ON LINK_DEPENDS ${exports})
install(TARGETS library LIBRARY DESTINATION lib)

foreach(problem IN LISTS PENTATHLON_PROBLEMS)
  pentathlon_add_suite(${problem})
endforeach()
target_link_libraries(library PRIVATE capi)
