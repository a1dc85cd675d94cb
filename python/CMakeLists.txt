# The extension probdp._core. It is built in a folder that is the whole package, so that the tests
# can import it from there.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(probdp_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/probdp)
set_target_properties(probdp_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # to parse the headers once
target_link_libraries(probdp_python PRIVATE probdp::probdp)
target_compile_options(probdp_python PRIVATE -fno-fast-math)
if(NOT APPLE)
  target_link_options(probdp_python PRIVATE LINKER:--exclude-libs,ALL)
endif()
probdp_warnings(probdp_python)

if(SKBUILD)
  install(TARGETS probdp_python DESTINATION probdp)
  if(PROBDP_LICENCES) # a folder of them, from tools/wheel
    install(DIRECTORY ${PROBDP_LICENCES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/probdp probdp/*.py*)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/probdp/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
