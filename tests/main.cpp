// For a Catch2 2 that was installed with no main of its own.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
