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
option(PROBDP_WERROR "Treat warnings in probdp's own targets as errors" OFF)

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

function(probdp_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           $<$<BOOL:${PROBDP_WERROR}>:-Werror>)
endfunction()

# The headers work alone. This target adds the solvers ready-made, so that users compile only models.
# It has few files, since each must first parse the same headers. The most optimised come first, as
# the linker keeps the first copy that it meets of an inline function.
add_library(probdp STATIC src/common.cpp src/doubles.cpp src/machine_words.cpp src/slow_fields.cpp
            src/output.cpp)
# Optimising these further would only slow the build.
set_source_files_properties(src/slow_fields.cpp src/command.cpp src/output.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
add_library(probdp::probdp ALIAS probdp)
set_target_properties(probdp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(probdp PUBLIC cxx_std_20)
target_compile_definitions(probdp PUBLIC PROBDP_PREBUILT)
target_include_directories(probdp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(probdp PUBLIC Boost::headers probdp::mpfr probdp::gmp
                             PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# The error bounds rest on IEEE arithmetic, whatever flags an enclosing project sets.
target_compile_options(probdp PRIVATE -fno-fast-math)
probdp_warnings(probdp)

find_package(Eigen3 REQUIRED NO_MODULE) # Asking for 3.4 by version would skip Eigen 5.
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "probdp needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
if(PROBDP_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
endif()
if(PROBDP_OPENMP AND OpenMP_CXX_FOUND)
  target_link_libraries(probdp PRIVATE OpenMP::OpenMP_CXX)
endif()

# The flags of run_command, ready-made too. A project that only uses the library need not have these.
if(PROBDP_BUILD_COMMAND)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  target_sources(probdp PRIVATE src/command.cpp)
  target_compile_definitions(probdp PUBLIC PROBDP_PREBUILT_COMMAND)
  target_link_libraries(probdp PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
                                       $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  set(pc_command_flag -DPROBDP_PREBUILT_COMMAND)
endif()

include(tools/cmake/wrapper.cmake)
probdp_write_wrapper(probdp-c++ ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR})

add_library(probdp_problems INTERFACE)
target_include_directories(probdp_problems INTERFACE problems)
target_link_libraries(probdp_problems INTERFACE probdp::probdp)

if(PROBDP_BUILD_COMMAND)
  add_subdirectory(tools/cli)
endif()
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
