add_executable(probdp_bench cycles.cpp main.cpp stepping.cpp)
target_link_libraries(probdp_bench PRIVATE probdp_problems Eigen3::Eigen)
probdp_warnings(probdp_bench)
