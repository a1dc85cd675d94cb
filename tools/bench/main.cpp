// Times probdp beside plain C++ on the same work. The runs alternate and the best of each counts,
// so that a noisy machine affects both sides alike.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <limits>
#include <span>
#include <sstream>

#include "race.hpp"

namespace {

struct Timing {
  double best = std::numeric_limits<double>::infinity();
  double total = 0;
  double answer = 0;

  void run(const std::function<double()>& work) {
    const auto begin = std::chrono::steady_clock::now();
    answer = work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
    best = std::min(best, taken.count());
    total += taken.count();
  }
};

/// Returns whether the answers agree.
bool report(const bench::Race& race) {
  Timing rival;
  Timing one;
  Timing two;
  for (int round = 0; round < 3 || (round < 1000 && rival.total + one.total < 1); ++round) {
    if (rival.total < 8) rival.run(race.rival);
    one.run([&] { return race.ours(1); });
    two.run([&] { return race.ours(2); });
  }
  if (race.check) rival.answer = race.check();
  const bool agree = one.answer == two.answer &&
                     std::abs(one.answer - rival.answer) <= 1e-9 * std::abs(one.answer);
  const double ratio = rival.best / std::min(one.best, two.best);
  const char* verdict = ratio < race.floor ? " (missed)" : "";
  const std::string floor = (std::ostringstream() << race.floor << 'x').str();
  std::printf("| %s | %s | %.3g s | %.3g s | %.3gx | %.3gx | %s%s |\n", race.work.c_str(),
              race.rival_name.c_str(), rival.best, one.best, rival.best / one.best,
              rival.best / two.best, race.floor == 0 ? "none" : floor.c_str(),
              agree ? verdict : " (THE ANSWERS DIFFER)");
  std::fflush(stdout);
  return agree;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  const std::string wanted = words.size() > 1 ? words[1] : "";
  std::puts(
      "| Work | Against | Theirs | Ours, 1 thread | Ratio, 1 thread | Ratio, 2 threads | Floor |");
  std::puts("|---|---|---|---|---|---|---|");
  bool agree = true;
  for (const auto& races : {bench::stepping_races(), bench::cycle_races()}) {
    for (const bench::Race& race : races) {
      if (race.work.find(wanted) != std::string::npos) agree = report(race) && agree;
    }
  }
  return agree ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
