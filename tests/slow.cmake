# The tests that take long to run, or that compile the solvers again or a program of their own.

add_test(NAME slow COMMAND probdp_tests [slow])

set_source_files_properties(net/optimised.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
add_test(NAME whole-net COMMAND net 0 5000 --every-method)
set_tests_properties(slow whole-net PROPERTIES COST 100)

# A slice of the net under the sanitizers. It uses the headers alone, with no OpenMP.
add_executable(sanitized net/main.cpp)
target_compile_definitions(sanitized PRIVATE NET_SLICE)
target_include_directories(sanitized PRIVATE ../include)
target_link_libraries(sanitized PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json
                                        probdp::mpfr probdp::gmp)
target_compile_features(sanitized PRIVATE cxx_std_20)
target_compile_options(sanitized PRIVATE -O0 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized PRIVATE -fsanitize=address,undefined)
probdp_warnings(sanitized)
add_test(NAME sanitized COMMAND sanitized 5000 200)

function(add_compiling_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR}
                                ${CMAKE_CXX_COMPILER} ${ARGN})
  set_tests_properties(${name} PROPERTIES COST 100)
endfunction()

if(PROBDP_BUILD_COMMAND)
  add_compiling_test(link-line by_hand.sh library ${OpenMP_CXX_FLAGS})
  add_compiling_test(headers-alone by_hand.sh headers)
endif()
if(PROBDP_BUILD_COMMAND AND PROBDP_INSTALL)
  add_compiling_test(installed installed.sh)
  add_compiling_test(wrapper wrapper.sh)
  # Each writes the build folder's list of what was installed.
  set_tests_properties(installed wrapper PROPERTIES RESOURCE_LOCK install)
endif()
if(PROBDP_BUILD_PYTHON)
  add_compiling_test(wheel wheel.sh)
endif()
