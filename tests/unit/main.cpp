// Catch2's entry point, compiled once for all the unit test programs.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
