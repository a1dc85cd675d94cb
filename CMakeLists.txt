cmake_minimum_required(VERSION 3.21)

file(STRINGS include/probdp/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(probdp VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Probability dynamic programming, with proven bounds or exactly")

option(PROBDP_BUILD_COMMAND "Build the probdp command" ${PROJECT_IS_TOP_LEVEL})
option(PROBDP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROBDP_SLOW_TESTS "Add the tests under sanitizers, of packaging and of consumers" OFF)
option(PROBDP_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(PROBDP_OPENMP "Use OpenMP if it is found" ON)
option(PROBDP_WERROR "Turn on warnings in probdp's own targets, as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  # -O3 takes much longer to compile and gains nothing here.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(tools/cmake/dependencies.cmake)
if(PROBDP_MISSING)
  message(FATAL_ERROR "probdp needs ${PROBDP_MISSING}")
endif()

# Looking for them adds a tenth to the time of an optimised build, so it is left to those who ask.
function(probdp_warnings target)
  if(PROBDP_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
  endif()
endfunction()

find_package(Eigen3 REQUIRED NO_MODULE) # Asking for 3.4 by version would skip Eigen 5.
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "probdp needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
find_package(nlohmann_json REQUIRED)
if(PROBDP_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
endif()

add_library(probdp_problems INTERFACE)
target_include_directories(probdp_problems INTERFACE problems)
target_link_libraries(probdp_problems INTERFACE probdp::probdp)

if(PROBDP_BUILD_COMMAND)
  add_subdirectory(tools/cli) # Before the library, as its one long job is then not left for last.
endif()
add_subdirectory(src)
include(tools/cmake/wrapper.cmake)
probdp_write_wrapper(probdp-c++ ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR})

if(PROBDP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools/bench EXCLUDE_FROM_ALL)
endif()
if(PROBDP_INSTALL)
  include(tools/cmake/install.cmake)
endif()
