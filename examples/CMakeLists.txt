# The docs quote these programs and what they print.
foreach(example first judge own_command)
  add_executable(example_${example} ${example}.cpp)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(example_${example} PRIVATE probdp::probdp)
  target_compile_options(example_${example} PRIVATE -O0)
  probdp_warnings(example_${example})
endforeach()
