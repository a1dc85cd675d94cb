# Takes the library from the file PROBDP_BUILT_LIBRARY, which spares tools/wheel a second build of
# it. That must have been built from these headers.
add_library(probdp::probdp STATIC IMPORTED GLOBAL)
set_target_properties(probdp::probdp PROPERTIES IMPORTED_LOCATION ${PROBDP_BUILT_LIBRARY})
target_compile_definitions(probdp::probdp INTERFACE PROBDP_PREBUILT)
target_include_directories(probdp::probdp INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(probdp::probdp INTERFACE Boost::headers probdp::mpfr probdp::gmp
                                               $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
