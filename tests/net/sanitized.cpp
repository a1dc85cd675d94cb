// A slice of the net for the sanitizers: one model of each kind, since it compiles the solvers too.
#include "run.hpp"

int main(int argc, char** argv) try {
  using namespace net;
  return run(argc, argv,
             {variant<Point<2>, Form{.box = true}>(), variant<Point<2>, Form{.choices = true}>(),
              variant<Point<2>, Form{.box = true, .moves = true}>()});
} catch (const std::exception&) {
  std::cerr << "usage: sanitized FIRST_SEED COUNT\n";
  return 2;
}
