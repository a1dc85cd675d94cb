# probdp-c++, which runs the compiler with the flags that the target probdp::probdp would give.

# Writes the script. A folder that is not absolute is taken from that of the script.
function(probdp_write_wrapper script wrapper_include_folder wrapper_library_folder)
  get_target_property(definitions probdp INTERFACE_COMPILE_DEFINITIONS)
  list(TRANSFORM definitions PREPEND -D)
  set(wrapper_compile_flags -std=c++20 -O2 ${definitions})
  foreach(dependency Boost::headers probdp::mpfr probdp::gmp)
    get_target_property(folders ${dependency} INTERFACE_INCLUDE_DIRECTORIES)
    list(REMOVE_ITEM folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    list(TRANSFORM folders PREPEND -isystem)
    list(APPEND wrapper_compile_flags ${folders})
  endforeach()

  # OpenMP's libraries go by name, since -fopenmp would bring another compiler's own.
  set(libraries ${PROBDP_mpfr_LIBRARY} ${PROBDP_gmp_LIBRARY})
  if(PROBDP_OPENMP AND OpenMP_CXX_FOUND)
    list(APPEND libraries ${OpenMP_CXX_LIBRARIES})
  endif()
  set(wrapper_link_flags "")
  foreach(library ${libraries})
    cmake_path(GET library PARENT_PATH folder)
    cmake_path(GET library STEM name)
    string(REGEX REPLACE "^lib" "-l" flag ${name})
    if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND wrapper_link_flags -L${folder} -Wl,-rpath,${folder})
    endif()
    list(APPEND wrapper_link_flags ${flag})
  endforeach()

  # Each stands between single quotes in the script.
  foreach(words wrapper_include_folder wrapper_library_folder wrapper_compile_flags wrapper_link_flags)
    string(REPLACE "'" "'\\''" ${words} "${${words}}")
    list(JOIN ${words} "' '" ${words})
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/tools/cmake/probdp-c++.in ${script} @ONLY)
endfunction()
