# Takes the library from the file PROBDP_BUILT_LIBRARY, which spares tools/wheel a second build of
# it. That must have been built from these headers.
add_library(probdp STATIC IMPORTED GLOBAL)
add_library(probdp::probdp ALIAS probdp)
set_target_properties(probdp PROPERTIES IMPORTED_LOCATION ${PROBDP_BUILT_LIBRARY})
target_compile_definitions(probdp INTERFACE PROBDP_PREBUILT)
target_include_directories(probdp INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(probdp INTERFACE Boost::headers probdp::mpfr probdp::gmp
                                       $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
