# The docs quote these programs and what they print.
set(timed knight_ways yahtzee)
function(add_example source)
  get_filename_component(name ${source} NAME)
  add_executable(example_${name} ${source}.cpp)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  probdp_warnings(example_${name})
  if(NOT name IN_LIST timed)
    target_compile_options(example_${name} PRIVATE -O0)
  endif()
endfunction()

foreach(source first knight_ways own_command patterns pitfalls questions recipes tutorial window
               yahtzee judge/new21_judge judge/streaks_judge)
  add_example(${source})
  get_filename_component(name ${source} NAME)
  target_link_libraries(example_${name} PRIVATE probdp_problems)
  if(NOT name IN_LIST timed)
    target_precompile_headers(example_${name} REUSE_FROM no_mistake)
  endif()
endforeach()

# Contest solutions, which know nothing of probdp.
foreach(source loops/knight loops/new21 loops/soup judge/new21_wrong judge/streaks_solution)
  add_example(${source})
endforeach()
