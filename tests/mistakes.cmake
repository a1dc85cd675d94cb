# Compiles mistakes.cpp with one mistake, and wants one short error that holds the listed words.
# Takes COMPILER, FLAGS (separated by |), SOURCE and MISTAKE.
file(STRINGS ${SOURCE} line REGEX "// ${MISTAKE} says: ")
string(REGEX REPLACE ".* says: " "" words "${line}")
string(REPLACE "|" ";" flags "${FLAGS}")
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${flags} -DMISTAKE=${MISTAKE} ${SOURCE}
                ERROR_VARIABLE output)
string(REPLACE "`" "" output "${output}")
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error:[^\n]*" errors "${output}")
string(REGEX REPLACE "[^\n]" "" lines "${output}")
string(LENGTH "${lines}" line_count)
list(LENGTH errors error_count)
string(FIND "${errors}" "${words}" found)
if(NOT error_count EQUAL 1 OR found EQUAL -1 OR line_count GREATER 30)
  message(FATAL_ERROR "wanted one short error that says '${words}', and got:\n${output}")
endif()
