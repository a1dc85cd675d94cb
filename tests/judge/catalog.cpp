// Judges a complete solution of the pattern pages. The first argument names the problem, and the
// rest are the judge's. The last size is that of the statement's limits.
#include <probdp/judge.hpp>

#include "knight.hpp"
#include "new21.hpp"
#include "soup.hpp"

namespace {

constexpr int last_size = 100;

int between(std::mt19937_64& random, int low, int high) {
  return std::uniform_int_distribution(low, high)(random);
}

struct PulledValue {
  auto answer(const auto& model) const { return probdp::pull(model); }
};

struct KnightTests : PulledValue {
  probdp::problems::Knight generate(std::mt19937_64& random, int size) const {
    if (size == last_size) return {25, 100, {12, 12}};
    const int n = between(random, 1, 1 + size / 4);
    return {
        n, between(random, 0, size / 2), {between(random, 0, n - 1), between(random, 0, n - 1)}};
  }
  void write(std::ostream& input, const probdp::problems::Knight& test) const {
    input << test.n << ' ' << test.k << ' ' << test.from[0] << ' ' << test.from[1] << '\n';
  }
};

struct New21Tests : PulledValue {
  probdp::problems::New21 generate(std::mt19937_64& random, int size) const {
    if (size == last_size) return {10'000, 9000, 10'000};
    const int k = between(random, 0, size * size);
    const int w = between(random, 1, size * size);
    return {between(random, k, k + w), k, w};
  }
  void write(std::ostream& input, const probdp::problems::New21& test) const {
    input << test.n << ' ' << test.k << ' ' << test.w << '\n';
  }
};

struct SoupTests : PulledValue {
  probdp::problems::Soup generate(std::mt19937_64& random, int size) const {
    if (size == last_size) return {1'000'000'000};
    return {between(random, 0, size * size)};
  }
  void write(std::ostream& input, const probdp::problems::Soup& test) const {
    input << test.n << '\n';
  }
};

}  // namespace

int main(int argc, char** argv) {
  const std::string problem = argc > 1 ? argv[1] : "";
  if (problem == "knight") return probdp::run_judge(KnightTests{}, argc - 1, argv + 1);
  if (problem == "new21") return probdp::run_judge(New21Tests{}, argc - 1, argv + 1);
  if (problem == "soup") return probdp::run_judge(SoupTests{}, argc - 1, argv + 1);
  return 2;
}
