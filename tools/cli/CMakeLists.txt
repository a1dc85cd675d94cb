# `explain` prints each module's own source.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/problems/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
set(entries "")
foreach(module ${modules})
  cmake_path(GET module STEM name)
  string(REPLACE "_" "-" name ${name})
  file(READ ${module} text)
  string(APPEND entries "{\"${name}\", R\"module(${text})module\"},\n")
endforeach()
file(CONFIGURE OUTPUT modules.inc CONTENT "@entries@" @ONLY)

find_path(PROBDP_utf8proc_INCLUDE utf8proc.h)
find_library(PROBDP_utf8proc_LIBRARY utf8proc)
if(NOT PROBDP_utf8proc_INCLUDE OR NOT PROBDP_utf8proc_LIBRARY)
  message(FATAL_ERROR "the probdp command needs utf8proc (Debian: libutf8proc-dev)")
endif()

add_executable(probdp_command chances.cpp expectations.cpp main.cpp twins.cpp)
target_include_directories(probdp_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(probdp_command SYSTEM PRIVATE ${PROBDP_utf8proc_INCLUDE})
target_link_libraries(probdp_command PRIVATE probdp_problems ${PROBDP_utf8proc_LIBRARY})
set_target_properties(probdp_command PROPERTIES OUTPUT_NAME probdp
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      UNITY_BUILD ON) # to parse the headers once
probdp_warnings(probdp_command)
