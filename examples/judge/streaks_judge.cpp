// A coin shows heads with chance p percent. For each length from 1 to n, how many tosses are
// expected until there are so many heads in a row? Answer modulo 998244353.
#include <probdp/judge.hpp>

struct Streak {
  using State = int;
  int length, percent;
  State start() const { return 0; }
  void transitions(State heads, auto& next) const {
    next(heads + 1, probdp::Ratio{percent, 100});
    next.otherwise(0);
  }
  bool absorbing(State heads) const { return heads == length; }
  int reward(State /*heads*/) const { return 1; }
};

struct Problem {
  struct Test {
    int n, percent;
  };
  Test generate(std::mt19937_64& random, int size) const {
    return {size, std::uniform_int_distribution(30, 90)(random)};
  }
  void write(std::ostream& input, const Test& test) const {
    input << test.n << ' ' << test.percent << '\n';
  }
  // [answer]
  auto answer(const Test& test) const {
    using Mod = probdp::Modular<998244353>;
    std::vector<probdp::Result<Mod>> tosses;
    for (int length = 1; length <= test.n; ++length)
      tosses.push_back(probdp::pull<Mod>(Streak{length, test.percent}));
    return tosses;
  }
  // [answer]
};

int main(int argc, char** argv) { return probdp::run_judge(Problem{}, argc, argv); }
