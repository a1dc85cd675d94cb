add_executable(probdp_command main.cpp)
target_link_libraries(probdp_command PRIVATE probdp_problems)
set_target_properties(probdp_command PROPERTIES OUTPUT_NAME probdp
                                                RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
probdp_warnings(probdp_command)
