# A build-time script: fills the commit of SOURCE_DIR into build_info.cpp.in of the current folder.

execute_process(COMMAND git -C ${SOURCE_DIR} rev-parse --short=12 HEAD
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git --no-optional-locks -C ${SOURCE_DIR} status --porcelain --
                        CMakeLists.txt cmake kernels src suites
                OUTPUT_VARIABLE changes ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
elseif(changes)
  string(APPEND commit -modified)
endif()
configure_file(${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp.in
               ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp @ONLY)
