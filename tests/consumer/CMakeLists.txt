cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(probdp REQUIRED)
add_executable(consumer ../../examples/first.cpp)
target_link_libraries(consumer PRIVATE probdp::probdp)
