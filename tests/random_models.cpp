// Seeded random models through every engine and number type. Exact answers must agree, and lie
// within every bound. Usage: random_models FIRST_SEED COUNT
#include <iostream>
#include <probdp/probdp.hpp>
#include <random>

namespace {

using namespace probdp;
using Prime = Modular<2305843009213693951>;

struct Draws {
  std::mt19937_64 engine;
  int between(int low, int high) {
    return low + static_cast<int>(engine() % static_cast<unsigned>(high - low + 1));
  }
  bool one_in(int n) { return between(1, n) == 1; }
  /// Now and then, far from 1.
  std::int64_t weight() { return one_in(6) ? std::int64_t{1} << between(10, 56) : between(1, 9); }
};

struct Arc {
  int first, last;
  Ratio chance, reward;
};

/// States with no rows are absorbing.
struct Tables {
  using State = int;
  std::vector<std::vector<std::vector<Arc>>> rows;  // by state and action
  std::vector<Ratio> payoffs;
  std::vector<Objective> wants;

  static std::size_t at(State s) { return static_cast<std::size_t>(s); }
  State start() const { return 0; }
  Box<State> space() const { return {0, static_cast<int>(rows.size()) - 1}; }
  bool absorbing(State s) const { return at(s) >= rows.size() || rows[at(s)].empty(); }
  Ratio payoff(State s) const { return payoffs[at(s) % payoffs.size()]; }
  void follow(State s, std::size_t action, auto& next) const {
    for (const Arc& arc : rows[at(s)][action]) {
      arc.first == arc.last ? next(arc.first, arc.chance, arc.reward)
                            : next.uniform(arc.first, arc.last, arc.chance);
    }
  }
};

struct Walk : Tables {
  void transitions(State s, auto& next) const { follow(s, 0, next); }
};

struct Game : Tables {
  using Action = std::size_t;
  void actions(State s, auto& offer) const {
    for (Action a = 0; a < rows[at(s)].size(); ++a) offer(a);
  }
  Objective objective(State s) const { return wants[at(s)]; }
  void transitions(State s, Action a, auto& next) const { follow(s, a, next); }
};

struct Drift {
  using State = Point<2>;
  std::vector<Move<State>> all;
  State corner;
  int low;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{-1, -2}, corner}; }
  const auto& moves() const { return all; }
  bool absorbing(State s) const { return !space().contains(s) || s == State{1, 1}; }
  Ratio payoff(State s) const { return {low + (s[0] * 3 + s[1] + 30) % 5, 3}; }
};

struct Recipe {
  int size, actions, back, forth, low;
  bool game, ranges, leaks;
};

std::vector<Arc> random_arcs(Draws& draw, const Recipe& recipe, int from) {
  std::vector<Arc> arcs;
  Ratio total;
  for (int i = draw.between(1, 3) + (recipe.leaks ? 2 : 0); i > 0; --i) {
    const int to = recipe.leaks && i == 1
                       ? recipe.size + draw.between(0, 2)
                       : draw.between(std::max(from - recipe.back, 0), from + recipe.forth);
    const int width = recipe.ranges && draw.one_in(4) ? draw.between(1, 24) : 0;
    const Ratio reward{draw.one_in(3) ? draw.between(recipe.low, 3) : 0, draw.between(1, 3)};
    arcs.push_back(
        {to, to + width, Ratio(recipe.leaks ? draw.between(1, 9) : draw.weight()), reward});
    total += arcs.back().chance;
  }
  for (Arc& arc : arcs) arc.chance /= total;
  return arcs;
}

Tables random_tables(Draws& draw, const Recipe& recipe) {
  Tables model;
  const bool maximize = draw.one_in(2);
  for (int s = 0; s < recipe.size; ++s) {
    auto& actions = model.rows.emplace_back();
    for (int a = s > 0 && draw.one_in(12) ? 0 : draw.between(1, recipe.actions); a > 0; --a)
      actions.push_back(random_arcs(draw, recipe, s));
    const bool wants_more = recipe.game ? draw.one_in(2) : maximize;
    model.wants.push_back(wants_more ? Objective::maximize : Objective::minimize);
  }
  for (int i = 0; i < 7; ++i)
    model.payoffs.emplace_back(draw.between(recipe.low, 4), draw.one_in(8) ? draw.weight() : 3);
  return model;
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

/// Nothing if the model has no value.
template <class Solve>
auto attempt(Solve solve) -> std::optional<decltype(solve())> {
  try {
    return solve();
  } catch (const Error&) {
    return std::nullopt;
  }
}

template <class T>
void compare(const std::optional<Result<Rational>>& truth, const std::optional<Result<T>>& found) {
  require(found.has_value() == truth.has_value(), "only one refuses");
  if (!truth) return;
  require(found->infinite() == truth->infinite(), found->method() + ": only one is infinite");
  if (truth->infinite() != 0) return;
  const Rational exact = truth->value();
  if constexpr (detail::FloatingNumber<T>) {
    const auto side = [&](const T& x) {
      return mpfr_cmp_q(detail::to_wide(x).get(), detail::raw(exact));
    };
    require(side(found->lower()) <= 0 && side(found->upper()) >= 0,
            found->method() + ": out of bounds");
  } else {
    require(found->value() == T(exact), found->method() + ": another value");
  }
}

template <class M>
void check_small(const M& model, const Options& options) {
  const std::optional<Result<Rational>> truth =
      attempt([&] { return pull<Rational>(model, options); });
  const auto in_type = [&]<class T>(const T& /*kind*/) {
    if constexpr (!std::same_as<T, Rational>)
      compare<T>(truth, attempt([&] { return pull<T>(model, options); }));
    if constexpr (!detail::HasAction<M>)
      compare<T>(truth, attempt([&] { return push<T>(model, options); }));
  };
  std::apply([&](const auto&... kind) { (in_type(kind), ...); },
             std::tuple<double, long double, BigFloat<30>, Rational, Prime>());
  if (options.steps.value_or(9) <= 2)
    compare<Rational>(truth, attempt([&] { return paths<Rational>(model, options); }));
}

/// Large enough for value iteration, and too large for fractions. Every state's value counts.
void check_large(Draws& draw) {
  const Recipe recipe{3000,
                      draw.between(1, 3),
                      draw.between(1, 30),
                      40,
                      draw.one_in(2) ? 0 : -2,
                      draw.one_in(2),
                      false,
                      true};
  const Game model{random_tables(draw, recipe)};
  const auto quick = pull(model);
  const auto wide = pull<long double>(model);
  require(quick.lower() <= wide.upper() && wide.lower() <= quick.upper(),
          quick.method() + ": apart");
  for (const auto& [state, value] : wide.values())
    require(std::abs(quick.at(state) - value) < 1e-10, quick.method() + ": a state differs");
}

void check_seed(std::uint64_t seed) {
  Draws draw{std::mt19937_64(seed)};
  if (seed % 2000 == 100) return check_large(draw);
  Options options{.must_stop = draw.one_in(4), .threads = 1};
  if (draw.one_in(2)) options.steps = draw.one_in(30) ? draw.between(64, 70) : draw.between(0, 10);
  const int low = draw.one_in(2) ? 0 : -2;
  if (seed % 50 == 0) {
    Drift model{{}, {draw.between(0, 2), draw.between(0, 3)}, low};
    const std::array weights{draw.weight(), draw.weight(), draw.weight()};
    for (const std::int64_t weight : weights) {
      model.all.push_back({{draw.between(-1, 1), draw.between(-2, 2)},
                           Ratio{weight, weights[0] + weights[1] + weights[2]}});
    }
    return check_small(model, options);
  }
  const int actions = draw.one_in(2) ? 1 : 3;
  const Tables tables = random_tables(draw, {draw.between(1, 6), actions, draw.one_in(3) ? 0 : 6, 3,
                                             low, draw.one_in(4), draw.one_in(6), false});
  actions == 1 ? check_small(Walk{tables}, options) : check_small(Game{tables}, options);
}

}  // namespace

int main(int argc, char** argv) {
  const std::uint64_t first = argc > 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
  const std::uint64_t count = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1000;
  std::uint64_t failed = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    try {
      check_seed(seed);
    } catch (const std::exception& error) {
      if (++failed <= 20) std::cerr << "seed " << seed << ": " << error.what() << '\n';
    }
  }
  std::cout << count << " models, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}
