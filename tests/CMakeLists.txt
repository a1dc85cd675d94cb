find_package(Catch2 REQUIRED)

# The tests hold many models, and the solvers that take the time are in the library.
function(leave_unoptimised target)
  target_compile_options(${target} PRIVATE -O0)
  if(NOT APPLE)
    # Linked first, the library's optimised copy of each inline function is the one that is kept.
    target_link_options(${target} PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:probdp>,--no-whole-archive")
  endif()
endfunction()

set(groups numbers trait states seams stencil problems cycles choices questions endless
           verification methods large limits routes pictures tables exchange interface proofs)
list(TRANSFORM groups APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(probdp_tests ${sources})
target_link_libraries(probdp_tests PRIVATE probdp_problems)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(probdp_tests PRIVATE main.cpp)
  set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(probdp_tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(probdp_tests PRIVATE Catch2::Catch2WithMain)
endif()
leave_unoptimised(probdp_tests)
target_precompile_headers(probdp_tests PRIVATE support.hpp)
probdp_warnings(probdp_tests)
foreach(group ${groups})
  add_test(NAME ${group} COMMAND probdp_tests [${group}])
  set_tests_properties(${group} PROPERTIES TIMEOUT 120)
endforeach()

# Its precompiled header serves the mistakes, the net and the examples too.
add_executable(no_mistake mistakes.cpp)
target_link_libraries(no_mistake PRIVATE probdp::probdp)
target_compile_options(no_mistake PRIVATE -O0)
probdp_warnings(no_mistake) # a precompiled header fits only the same flags
target_precompile_headers(no_mistake PRIVATE <probdp/probdp.hpp>)
set_target_properties(no_mistake PROPERTIES EXPORT_COMPILE_COMMANDS ON)
add_test(NAME mistake-0 COMMAND no_mistake)
file(STRINGS mistakes.cpp mistakes REGEX "// [0-9]+ says: ")
list(LENGTH mistakes mistake_count)
foreach(mistake RANGE 1 ${mistake_count})
  add_test(NAME mistake-${mistake}
           COMMAND ${CMAKE_COMMAND} -DBUILD=${CMAKE_BINARY_DIR} -DMISTAKE=${mistake}
                   -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)
endforeach()

# Random models against exact oracles. `net FIRST COUNT` runs any seeds.
add_executable(net net/optimised.cpp net/main.cpp net/chains.cpp net/decision_processes.cpp)
leave_unoptimised(net)
target_precompile_headers(net REUSE_FROM no_mistake)
set_source_files_properties(net/optimised.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(net PRIVATE probdp::probdp)
probdp_warnings(net)
if(PROBDP_OPENMP AND OpenMP_CXX_FOUND)
  target_compile_definitions(probdp_tests PRIVATE TESTS_HAVE_THREADS)
  target_compile_definitions(net PRIVATE TESTS_HAVE_THREADS)
endif()
add_test(NAME net COMMAND net 0 5000 --every-method)

# A slice of them under the sanitizers. It uses the headers alone, in two files and with no OpenMP.
add_executable(sanitized net/main.cpp second_file.cpp)
target_compile_definitions(sanitized PRIVATE NET_SLICE)
target_include_directories(sanitized PRIVATE ../include)
target_link_libraries(sanitized PRIVATE Boost::headers Eigen3::Eigen probdp::mpfr probdp::gmp)
target_compile_features(sanitized PRIVATE cxx_std_20)
target_compile_options(sanitized PRIVATE -O0 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized PRIVATE -fsanitize=address,undefined)
probdp_warnings(sanitized)
add_test(NAME sanitized COMMAND sanitized 5000 200)

set_tests_properties(net sanitized PROPERTIES COST 100) # the longest start first

add_test(NAME layers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)

if(PROBDP_BUILD_COMMAND)
  add_test(NAME command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:probdp_command>)
  add_test(NAME docs COMMAND bash ${PROJECT_SOURCE_DIR}/tools/lib/docs.sh ${PROJECT_BINARY_DIR})
endif()
if(PROBDP_INSTALL)
  add_test(NAME installed COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR}
                                  ${CMAKE_CXX_COMPILER})
  set_tests_properties(installed PROPERTIES COST 100)
endif()
