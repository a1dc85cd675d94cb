add_executable(probdp_bench cycles.cpp elimination.cpp limits.cpp main.cpp questions.cpp shapes.cpp
                            stencils.cpp transitions.cpp)
target_link_libraries(probdp_bench PRIVATE probdp_problems Eigen3::Eigen)
probdp_warnings(probdp_bench)
