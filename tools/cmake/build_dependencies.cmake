# What building probdp needs, beside what its headers do. One error names all that is missing.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

find_package(Eigen3 QUIET NO_MODULE) # Asking for 3.4 by version would skip Eigen 5.
if(NOT Eigen3_FOUND OR Eigen3_VERSION VERSION_LESS 3.4)
  list(APPEND PROBDP_MISSING "Eigen 3.4 or later (Debian: libeigen3-dev)")
endif()
find_package(nlohmann_json QUIET)
if(NOT nlohmann_json_FOUND)
  list(APPEND PROBDP_MISSING "nlohmann/json (Debian: nlohmann-json3-dev)")
endif()
if(PROBDP_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
endif()
if(PROBDP_BUILD_PYTHON)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
  if(NOT Python_FOUND)
    list(APPEND PROBDP_MISSING "Python 3.11 or later, with its headers (Debian: python3-dev)")
  endif()
endif()

if(PROBDP_MISSING)
  list(JOIN PROBDP_MISSING "\n  " missing)
  message(FATAL_ERROR "probdp needs these system packages. Install them, and try again:\n  ${missing}\n")
endif()

if(PROBDP_BUILD_PYTHON)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind CONFIG REQUIRED)
endif()
