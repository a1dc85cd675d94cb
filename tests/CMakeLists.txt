find_package(Catch2 REQUIRED)

# The tests hold many models, and the solvers that take the time are in the library.
function(leave_unoptimised target)
  target_compile_options(${target} PRIVATE -O0)
  if(NOT APPLE)
    # Linked first, the library's optimised copy of each inline function is the one that is kept.
    target_link_options(${target} PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:probdp>,--no-whole-archive")
  endif()
endfunction()

# Its precompiled header serves every test and example. That fits only the same flags.
add_executable(no_mistake mistakes.cpp)
target_link_libraries(no_mistake PRIVATE probdp::probdp Catch2::Catch2)
target_compile_options(no_mistake PRIVATE -O0)
probdp_warnings(no_mistake)
target_precompile_headers(no_mistake PRIVATE <probdp/probdp.hpp> catch.hpp)
set_target_properties(no_mistake PROPERTIES EXPORT_COMPILE_COMMANDS ON)

set(groups numbers trait states seams stencil problems cycles choices questions endless
           verification claims methods large limits routes pictures tables formats exchange interface proofs
           outlook every_state dice proven yahtzee patterns loops)
list(TRANSFORM groups APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(probdp_tests ${sources})
target_link_libraries(probdp_tests PRIVATE probdp_problems)
if(TARGET Catch2::Catch2WithMain)
  target_link_libraries(probdp_tests PRIVATE Catch2::Catch2WithMain)
else()
  target_sources(probdp_tests PRIVATE main.cpp)
  set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(probdp_tests PRIVATE Catch2::Catch2)
endif()
leave_unoptimised(probdp_tests)
target_precompile_headers(probdp_tests REUSE_FROM no_mistake)
probdp_warnings(probdp_tests)
foreach(group ${groups})
  add_test(NAME ${group} COMMAND probdp_tests "[${group}]~[slow]")
  set_tests_properties(${group} PROPERTIES TIMEOUT 120)
endforeach()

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
add_executable(net net/optimised.cpp net/main.cpp net/chains.cpp net/decision_processes.cpp
                   net/outlooks.cpp)
leave_unoptimised(net)
target_precompile_headers(net REUSE_FROM no_mistake)
target_link_libraries(net PRIVATE probdp::probdp)
probdp_warnings(net)
if(PROBDP_OPENMP AND OpenMP_CXX_FOUND)
  target_compile_definitions(probdp_tests PRIVATE TESTS_HAVE_THREADS)
  target_compile_definitions(net PRIVATE TESTS_HAVE_THREADS)
endif()
add_test(NAME net COMMAND net 0 1000)
set_tests_properties(net PROPERTIES COST 100) # the longest start first

# The judge, on real child programs.
add_executable(test_judge judge/problems.cpp)
leave_unoptimised(test_judge)
target_precompile_headers(test_judge REUSE_FROM no_mistake)
target_link_libraries(test_judge PRIVATE probdp_problems)
probdp_warnings(test_judge)
add_executable(test_solution judge/solution.cpp)
target_compile_options(test_solution PRIVATE -O0)
probdp_warnings(test_solution)
foreach(part verdicts children files)
  add_test(NAME judge-${part} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/judge/${part}.sh
                                      $<TARGET_FILE:test_judge> $<TARGET_FILE:test_solution>)
  set_tests_properties(judge-${part} PROPERTIES TIMEOUT 300)
endforeach()

# The complete solutions of the pattern pages, against the catalog's models.
add_executable(catalog_judge judge/catalog.cpp)
leave_unoptimised(catalog_judge)
target_precompile_headers(catalog_judge REUSE_FROM no_mistake)
target_link_libraries(catalog_judge PRIVATE probdp_problems)
probdp_warnings(catalog_judge)
foreach(problem knight new21 soup)
  add_test(NAME solution-${problem}
           COMMAND catalog_judge ${problem} --seconds 60 $<TARGET_FILE:example_${problem}>)
endforeach()

add_test(NAME layers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)

if(PROBDP_BUILD_COMMAND)
  add_test(NAME command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:probdp_command>)
  add_test(NAME docs COMMAND bash ${PROJECT_SOURCE_DIR}/tools/lib/docs.sh ${PROJECT_BINARY_DIR})
endif()

if(PROBDP_BUILD_PYTHON AND PROBDP_BUILD_COMMAND)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES COST 100 TIMEOUT 600 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PROBDP_COMMAND=$<TARGET_FILE:probdp_command>")
endif()

if(PROBDP_SLOW_TESTS)
  include(slow.cmake)
endif()
