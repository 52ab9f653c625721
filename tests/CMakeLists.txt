# Tests name their programs by relative paths, so that a copied build folder can run CTest.

find_package(GTest REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

file(GLOB data_files CONFIGURE_DEPENDS data/*)
foreach(file IN LISTS data_files)
  configure_file(${file} data/ COPYONLY)
endforeach()

add_library(test_headers INTERFACE)
target_link_libraries(test_headers INTERFACE GTest::gtest nlohmann_json::nlohmann_json)

# pentathlon_add_folder, for code that uses GoogleTest.
function(pentathlon_add_test_folder name folder)
  pentathlon_add_folder(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${ARGN})
  foreach(target ${name} ${name}_device)
    if(TARGET ${target})
      target_link_libraries(${target} PUBLIC test_headers)
    endif()
  endforeach()
  # Tests are small, and optimising GoogleTest's macros fully costs more than it saves.
  target_compile_options(${name} PRIVATE $<$<NOT:$<BOOL:${PENTATHLON_SANITIZE}>>:-O1>)
endfunction()

pentathlon_add_test_folder(test_support support)
target_link_libraries(test_support PUBLIC harness)

function(pentathlon_add_gtest folder)
  pentathlon_add_test_folder(test_${folder} ${folder} EXECUTABLE)
  target_link_libraries(test_${folder} PRIVATE ${ARGN} test_support)
  add_test(NAME ${folder} COMMAND ./test_${folder} --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES LABELS unit SKIP_RETURN_CODE 77)
endfunction()

foreach(problem IN LISTS PENTATHLON_PROBLEMS)
  file(GLOB sources CONFIGURE_DEPENDS ${problem}/*.cpp)
  if(sources)
    pentathlon_add_gtest(${problem} suite_${problem})
  endif()
endforeach()

# A problem with a variant that misbehaves on request, for the tests of the harness and the script.
pentathlon_add_folder(bench_planted ${CMAKE_CURRENT_SOURCE_DIR}/planted EXECUTABLE)
target_link_libraries(bench_planted PRIVATE bench_main)
