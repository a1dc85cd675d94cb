// [model]
#include <probdp/judge.hpp>

struct New21 {  // Draw from 1 to w until the total is k or more. Is it then at most n?
  using State = int;
  int n, k, w;
  State start() const { return 0; }
  void transitions(State total, auto& next) const { next.uniform(total + 1, total + w); }
  bool absorbing(State total) const { return total >= k; }
  bool payoff(State total) const { return total <= n; }
};
// [model]

// [problem]
struct Problem {
  New21 generate(std::mt19937_64& random, int size) const {
    const auto from = [&](int a, int b) { return std::uniform_int_distribution(a, b)(random); };
    const int k = from(0, size);
    const int w = from(1, size);
    return {from(k, k + w), k, w};  // for any greater n the answer is 1
  }
  void write(std::ostream& input, const New21& test) const {
    input << test.n << ' ' << test.k << ' ' << test.w << '\n';
  }
  auto answer(const New21& test) const { return probdp::pull(test); }
};

int main(int argc, char** argv) { return probdp::run_judge(Problem{}, argc, argv); }
// [problem]
