# The headers work alone. This target has their .ipp files and the solvers ready-made, so that users
# compile only models. It has few files, since each must first parse the same headers. The most
# optimised come first, as the linker keeps the first copy that it meets of an inline function.
add_library(probdp STATIC common.cpp doubles.cpp machine_words.cpp less_optimised.cpp)
set_source_files_properties(less_optimised.cpp command.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
add_library(probdp::probdp ALIAS probdp)
set_target_properties(probdp PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_features(probdp PUBLIC cxx_std_20)
target_compile_definitions(probdp PUBLIC PROBDP_PREBUILT)
target_include_directories(probdp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(probdp PUBLIC Boost::headers probdp::mpfr probdp::gmp
                             PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>
                                     $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(APPLE)
  target_link_libraries(probdp PUBLIC iconv) # elsewhere it is part of libc
endif()
# The error bounds rest on IEEE arithmetic, whatever flags an enclosing project sets.
target_compile_options(probdp PRIVATE -fno-fast-math)
probdp_warnings(probdp)

if(PROBDP_OPENMP AND OpenMP_CXX_FOUND)
  target_link_libraries(probdp PRIVATE OpenMP::OpenMP_CXX)
endif()

# The flags of run_command, ready-made too. A project that only uses the library need not have CLI11.
if(PROBDP_BUILD_COMMAND)
  find_package(CLI11 REQUIRED)
  target_sources(probdp PRIVATE command.cpp)
  target_compile_definitions(probdp PUBLIC PROBDP_PREBUILT_COMMAND)
  target_link_libraries(probdp PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
endif()
