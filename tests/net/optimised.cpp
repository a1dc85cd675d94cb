// The one file of the net that the slow tests compile at -O2, as users' models are. Its two models
// reach all the methods that are compiled with a model.
#include "subject.hpp"

std::vector<net::Variant> net::optimised() {
  return {variant<Point<2>, Form{.box = true}>(),
          variant<int, Form{.box = true, .choices = true}>()};
}
