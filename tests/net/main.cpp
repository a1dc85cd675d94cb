#include "run.hpp"

namespace {

std::vector<net::Variant> variants() {
  using namespace net;
#ifdef NET_SLICE
  // For the sanitizers. That build compiles the solvers too, so it takes one model of each kind.
  return {variant<Point<2>, Form{.box = true}>(), variant<Point<2>, Form{.choices = true}>(),
          variant<Point<2>, Form{.box = true, .moves = true}>()};
#else
  std::vector<Variant> all;
  for (const auto& part : {chains(), decision_processes(), outlooks(), optimised()})
    all.insert(all.end(), part.begin(), part.end());
  return all;
#endif
}

}  // namespace

int main(int argc, char** argv) try {
  return net::run(argc, argv, variants());
} catch (const std::exception&) {
  std::cerr << "usage: net FIRST_SEED COUNT [--every-method]\n";
  return 2;
}
