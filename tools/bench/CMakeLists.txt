add_executable(probdp_bench cycles.cpp limits.cpp main.cpp stencils.cpp transitions.cpp)
target_link_libraries(probdp_bench PRIVATE probdp_problems)
probdp_warnings(probdp_bench)
