// What docs/patterns asks of the models in patterns.hpp. The argument picks one part.
#include "patterns.hpp"

#include "loops/functions.hpp"
#include "parts.hpp"

using namespace probdp;
using namespace probdp::patterns;

namespace {

void conditioning() {
  // [given]
  std::cout << pull<Rational>(expected_steps(all_even(1))) << " rolls\n";
  std::cout << stopping_time<Rational>(all_even(1)).chance(1) << " of such runs take one roll\n";
  // [given]
}

void discounting() {
  // [discount]
  const Ratio factor{9, 10};
  std::cout << pull<Rational>(with_discount(Machine{{100, 0}, 400}, factor)) << '\n';

  const auto best = pull(with_discount(Machine{{100, 80, 50, 0}, 100}, factor));
  std::cout << best.value() << '\n';
  for (const auto& [wear, action] : best.policy())
    std::cout << "wear " << wear << (action == Machine::Action::run ? ": run\n" : ": repair\n");
  // [discount]
}

void tennis() {
  // [race]
  const auto game = pull(Race{4, Ratio{11, 20}});
  const auto set = pull(Race{6, game});
  const auto match = set * set * (3 - 2 * set);  // the best of three
  std::cout << "game  " << game << "\nset   " << set << "\nmatch " << match << '\n';
  // [race]
}

void two_climbers() { std::cout << first_player_wins(100) << '\n'; }

void long_run() {
  // [long-run]
  const auto shares = stationary(Ring{.squares = 12, .jail = 3});
  std::cout << bars(shares.values(), {.axes = {"square"}}).text(50);
  for (const auto& [side, share] : shares.sum_by([](int square) { return square / 6; }))
    std::cout << "side " << side << ": " << share.value() << '\n';
  // [long-run]
}

void moments() {
  // [moments]
  const std::vector<std::vector<double>> tests{
      {0.5, 0.5}, {0.9, 0.1, 1, 0.7}, std::vector(200, 0.9)};
  const auto model_for = [](const std::vector<double>& p) { return Streaks{p}; };
  if (const auto found = verify(tests, model_for, loops::score_of_streaks)) {
    std::cout << *found << '\n';
  } else {
    std::cout << "the loop agrees with the model\n";
  }
  // [moments]
}

}  // namespace

int main(int argc, char** argv) {
  return run_part({{"given", conditioning},
                   {"discount", discounting},
                   {"race", tennis},
                   {"apart", two_climbers},
                   {"long-run", long_run},
                   {"moments", moments}},
                  argc, argv);
}
