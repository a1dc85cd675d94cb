find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(probdp_command actions.cpp catalog.cpp main.cpp)
target_link_libraries(probdp_command PRIVATE probdp_problems CLI11::CLI11
                                             nlohmann_json::nlohmann_json)
set_target_properties(probdp_command PROPERTIES OUTPUT_NAME probdp
                                                RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Reading flags and printing take no time to run, and optimising them takes long.
set_source_files_properties(actions.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O1)
probdp_warnings(probdp_command)
