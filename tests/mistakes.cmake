# Compiles mistakes.cpp with one mistake, and wants one short error that holds the listed words.
# Takes BUILD (the build folder), SOURCE and MISTAKE.
file(STRINGS ${SOURCE} line REGEX "// ${MISTAKE} says: ")
string(REGEX REPLACE ".* says: " "" words "${line}")

# The command that compiled it with no mistake, so that the same precompiled header fits.
file(STRINGS ${BUILD}/compile_commands.json field REGEX "\"command\": .*/mistakes.cpp")
string(JSON command GET "{${field} \"end\": 0}" command)
separate_arguments(command UNIX_COMMAND "${command}")
execute_process(COMMAND ${command} -fsyntax-only -DMISTAKE=${MISTAKE} WORKING_DIRECTORY ${BUILD}
                ERROR_VARIABLE output)

string(REPLACE "`" "" output "${output}")
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error:[^\n]*" errors "${output}")
string(REGEX REPLACE "[^\n]" "" lines "${output}")
string(LENGTH "${lines}" line_count)
list(LENGTH errors error_count)
string(FIND "${errors}" "${words}" found)
if(NOT error_count EQUAL 1 OR found EQUAL -1 OR line_count GREATER 25)
  message(FATAL_ERROR "wanted one short error that says '${words}', and got:\n${output}")
endif()
