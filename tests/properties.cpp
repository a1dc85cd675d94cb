// Random models: every engine, number type and way of storing states gives the naive answer.
#include "random_chain.hpp"

namespace {

struct Alternating {
  using State = int;
  Chain even, odd;

  static State start() { return 0; }
  Box<int> space() const { return {0, even.size() - 1}; }
  bool absorbing(State s) const { return even.absorbing(s) || odd.absorbing(s); }
  void transitions(State s, std::int64_t step, auto& next) const {
    (step % 2 == 0 ? even : odd).transitions(s, next);
  }
  Ratio payoff(State s) const { return even.payoff(s); }

  Rational naive(State s, int step, int limit) const {
    if (absorbing(s) || step == limit) return payoff(s);
    Rational sum = 0;
    for_each_outcome((step % 2 == 0 ? even : odd).row(s), [&](int to, const Rational& p, int gain) {
      sum += p * (gain + naive(to, step + 1, limit));
    });
    return sum;
  }
};

/// The same chain with each chance rounded to a double.
struct Doubles {
  using State = int;
  Chain chain;
  bool with_rest;

  static State start() { return 0; }
  Box<int> space() const { return {0, chain.size() - 1}; }
  bool absorbing(State s) const { return chain.absorbing(s); }
  void transitions(State s, auto& next) const {
    for (const Step& step : chain.row(s)) {
      const auto chance = static_cast<double>(step.chance);
      step.first == step.last ? next(step.first, chance)
                              : next.uniform(step.first, step.last, chance);
    }
    if (with_rest) next.otherwise(chain.size() + 2);
  }
  double payoff(State s) const { return static_cast<double>(chain.payoff(s)); }

  Rational naive(State s, int left) const {
    if (absorbing(s) || left == 0) return payoff(s);
    Rational sum = 0;
    Rational total = 0;
    for (const Step& step : chain.row(s)) {
      const Rational chance(static_cast<double>(step.chance));
      total += chance;
      for (int to = step.first; to <= step.last; ++to) {
        sum += chance * naive(to, left - 1) / (step.last - step.first + 1);
      }
    }
    return with_rest && total < 1 ? sum + (1 - total) * naive(chain.size() + 2, 0) : sum / total;
  }
};

}  // namespace

TEST_CASE("acyclic models until absorption", "[properties]") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int size = seed % 10 == 0 ? 70 : random.between(1, 7);
    const Chain chain = random_chain(random, {.size = size, .least = seed % 2 == 0 ? 0 : -3});
    const Rational truth = naive_value(chain, -1);
    check_engines(chain, truth);
    check_engines(BoxedChain{chain}, truth);
    if (size > 7) continue;
    CHECK(paths<Rational>(chain).value() == truth);
    CHECK(paths<Mod>(chain).value() == Mod(truth));
    check_encloses(paths(chain), truth);
  }
}

TEST_CASE("any model under a step limit", "[properties]") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int steps = random.between(0, seed % 3 == 0 ? 20 : 3);
    const Chain chain = random_chain(random, {.size = random.between(1, 24),
                                              .cycles = seed % 4 != 0,
                                              .ranges = random.one_in(2),
                                              .least = random.one_in(2) ? 0 : -3});
    const Rational truth = naive_value(chain, steps);
    check_engines(chain, truth, {.steps = steps});
    check_engines(BoxedChain{chain}, truth, {.steps = steps});
    if (steps <= 2) CHECK(paths<Rational>(chain, {.steps = steps}).value() == truth);

    const auto pushed = push<Rational>(chain, {.steps = steps});
    const auto flat = push(BoxedChain{chain}, {.steps = steps});
    Rational total = 0;
    Rational unfinished = 0;
    for (const auto& [state, chance] : pushed.distribution()) {
      total += chance;
      if (!chain.absorbing(state)) unfinished += chance;
      CHECK(abs(Rational(flat.chance(state)) - chance) <= chance / 1'000'000'000);
    }
    CHECK(total == 1);
    CHECK(pushed.unfinished() == unfinished);
  }
}

TEST_CASE("pull keeps every step on request", "[properties]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Chain chain = random_chain(random, {.cycles = true});
    const auto result = pull<Rational>(chain, {.steps = 12, .keep_steps = true});
    std::map<std::pair<int, int>, Rational> known;
    for (int step = 0; step <= 12; ++step) {
      for (const auto& [state, chance] : push<Rational>(chain, {.steps = step}).distribution()) {
        CHECK(result.at(state, step) == naive_value(chain, state, 12 - step, known));
      }
    }
  }
}

TEST_CASE("transitions that depend on the step", "[properties]") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const ChainShape shape{.cycles = true, .ranges = seed % 2 == 0};
    const Alternating model{random_chain(random, shape), random_chain(random, shape)};
    const int steps = random.between(0, 4);
    check_engines(model, model.naive(0, 0, steps), {.steps = steps});
  }
}

TEST_CASE("doubles mean their binary values over their exact sum", "[properties]") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Doubles model{random_chain(random, {.cycles = true, .ranges = seed % 3 == 0}),
                        seed % 2 == 0};
    const int steps = random.between(1, 4);
    const Options options{.steps = steps, .tolerance = 1e-35};
    const Rational truth = model.naive(0, steps);
    check_tight(push(model, {.steps = steps}), truth);
    check_tight(pull(model, {.steps = steps}), truth);
    check_tight(pull<BigFloat<40>>(model, options), truth);
    check_encloses(paths<BigFloat<40>>(model, {.steps = steps}), truth);
  }
}
