# The docs quote these programs and what they print.
foreach(example first judge knight_ways own_command pitfalls tutorial)
  add_executable(example_${example} ${example}.cpp)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(example_${example} PRIVATE probdp_problems)
  probdp_warnings(example_${example})
  if(NOT example STREQUAL knight_ways) # the only one that is timed
    target_compile_options(example_${example} PRIVATE -O0)
    target_precompile_headers(example_${example} REUSE_FROM no_mistake)
  endif()
endforeach()
