# What probdp's headers need. Shared by the build and the installed package.
# Sets PROBDP_MISSING to a list that describes each thing that is not found.
set(PROBDP_MISSING "")

find_package(Boost 1.81 QUIET CONFIG)
if(NOT Boost_FOUND)
  list(APPEND PROBDP_MISSING "Boost 1.81 or later (Debian 12: libboost1.81-dev)")
endif()

foreach(probdp_library gmp mpfr)
  find_path(PROBDP_${probdp_library}_INCLUDE ${probdp_library}.h)
  find_library(PROBDP_${probdp_library}_LIBRARY ${probdp_library})
  if(NOT PROBDP_${probdp_library}_INCLUDE OR NOT PROBDP_${probdp_library}_LIBRARY)
    list(APPEND PROBDP_MISSING "${probdp_library} (Debian: lib${probdp_library}-dev)")
  elseif(NOT TARGET probdp::${probdp_library})
    add_library(probdp::${probdp_library} UNKNOWN IMPORTED)
    set_target_properties(probdp::${probdp_library} PROPERTIES
                          IMPORTED_LOCATION "${PROBDP_${probdp_library}_LIBRARY}"
                          INTERFACE_INCLUDE_DIRECTORIES "${PROBDP_${probdp_library}_INCLUDE}")
  endif()
endforeach()
