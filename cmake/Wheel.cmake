# What `pip install` builds: the preset that suits this machine, unless PENTATHLON_BACKEND names one.
# It may set the compiler, so it comes before `project`.

if(NOT PENTATHLON_BACKEND)
  execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/pentathlon" --default-preset
                  OUTPUT_VARIABLE preset OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(PENTATHLON_BACKEND ${preset} CACHE STRING "cuda, hip, openmp or serial")
endif()
if(PENTATHLON_BACKEND STREQUAL "hip" AND NOT CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER hipcc CACHE FILEPATH "")
endif()
