#include "run.hpp"

int main(int argc, char** argv) try {
  std::vector<net::Variant> all;
  for (const auto& part : {net::chains(), net::decision_processes(), net::optimised()})
    all.insert(all.end(), part.begin(), part.end());
  return net::run(argc, argv, all);
} catch (const std::exception&) {
  std::cerr << "usage: net FIRST_SEED COUNT [--every-method]\n";
  return 2;
}
