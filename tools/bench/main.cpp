// Times probdp beside its rivals on the same work. The runs alternate and the best of each counts,
// so that a noisy machine affects all sides alike.
// Usage: probdp_bench FILTER [PYTHON RIVALS.PY MODEL.DRN], or probdp_bench
// shapes|growth|limits|largest
#include <algorithm>
#include <cmath>
#include <span>

#include "measure.hpp"

namespace {

using bench::Measure;

struct Python {
  std::vector<std::string> command;
  std::string model;

  Measure run(const bench::Rival& rival) const {
    std::vector<std::string> words = command;
    for (const std::string& word : rival.script) words.push_back(word == "MODEL" ? model : word);
    return bench::measure(words);
  }
};

bool agree(const Measure& ours, const Measure& theirs) {
  const bool is_residue = ours.answer > 1e6 && ours.answer == std::floor(ours.answer);
  return std::abs(ours.answer - theirs.answer) <= (is_residue ? 0 : 3e-9 * std::abs(ours.answer));
}

/// Returns whether the answers agree.
bool print_row(const bench::Race& race, const bench::Rival& rival, const Measure& theirs,
               const Measure& one, const Measure& two) {
  const bool late = std::isinf(theirs.seconds);
  const bool same = one.answer == two.answer && (late || agree(one, theirs));
  const double seconds = late ? bench::most_seconds : theirs.seconds;
  const char* over = late ? "over " : "";
  std::printf("| %s | %s | %s%.3g s, %.0f MB | %.3g s, %.0f MB | %s%.3gx | %s%.3gx | ",
              race.work.c_str(), rival.name.c_str(), over, seconds, theirs.megabytes, one.seconds,
              one.megabytes, over, seconds / one.seconds, over, seconds / two.seconds);
  rival.floor == 0 ? std::printf("none") : std::printf("%gx", rival.floor);
  if (seconds / std::min(one.seconds, two.seconds) < rival.floor) std::printf(", missed");
  same ? std::printf(" |\n")
       : std::printf(" | THE ANSWERS DIFFER: %.17g, %.17g\n", one.answer, theirs.answer);
  return same;
}

bool report(const bench::Race& race, const Python& python) {
  Measure one;
  Measure two;
  std::vector<Measure> theirs(race.rivals.size());
  if (race.save && !python.model.empty()) bench::in_child([&] { race.save(python.model); });
  for (int round = 0; round < 3; ++round) {
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      const bench::Rival& rival = race.rivals[i];
      if (rival.loop && (round == 0 || theirs[i].seconds < 3))
        theirs[i].keep_best(bench::measure(rival.loop));
      if (!rival.loop && round == 1 && !python.model.empty()) theirs[i] = python.run(rival);
    }
    if (round > 0 && one.seconds > 3) continue;
    one.keep_best(bench::measure([&] { return race.ours(1); }));
    two.keep_best(bench::measure([&] { return race.ours(2); }));
  }
  bool all_agree = true;
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    if (race.rivals[i].loop || !python.model.empty()) {
      all_agree = print_row(race, race.rivals[i], theirs[i], one, two) && all_agree;
    } else if (i == 0) {
      std::printf("| %s | | | %.3g s, %.0f MB; %.3g s on 2 threads | | | |\n", race.work.c_str(),
                  one.seconds, one.megabytes, two.seconds);
    }
  }
  return all_agree;
}

/// On one thread, with the geometric mean and the worst case of all.
bool report_over_loops(const char* heading, const std::vector<bench::Race>& races) {
  std::printf("%s\n|---|---|---|---|\n", heading);
  bool all_agree = true;
  double logarithms = 0;
  double worst = 0;
  for (const bench::Race& race : races) {
    Measure ours;
    Measure loop;
    for (int round = 0; round < 3; ++round) {
      loop.keep_best(bench::measure(race.rivals[0].loop));
      ours.keep_best(bench::measure([&] { return race.ours(1); }));
    }
    const double ratio = ours.seconds / loop.seconds;
    logarithms += std::log(ratio);
    worst = std::max(worst, ratio);
    std::printf("| %s | %.3g ms, %.0f MB | %.3g ms, %.0f MB | %.2gx |%s\n", race.work.c_str(),
                1e3 * loop.seconds, loop.megabytes, 1e3 * ours.seconds, ours.megabytes, ratio,
                agree(ours, loop) ? "" : " THE ANSWERS DIFFER");
    all_agree = all_agree && agree(ours, loop);
  }
  std::printf("\nGeometric mean %.2gx, worst %.2gx.\n",
              std::exp(logarithms / static_cast<double>(races.size())), worst);
  return all_agree;
}

bool report_shapes() {
  const bool all_agree = report_over_loops("| Shape | The loop | probdp | Time over the loop's |",
                                           bench::shape_races());
  constexpr int solves = 10'000;
  std::printf("A solve of ten states takes %.2g microseconds.\n",
              1e6 * bench::measure([] { return bench::tiny_solves(solves); }).seconds / solves);
  return all_agree;
}

bool report_growth() {
  std::puts("| Path | Base | Ten times the work | Time | Memory |\n|---|---|---|---|---|");
  bool tight = true;
  for (const auto& paths :
       {bench::stencil_growth(), bench::transition_growth(), bench::cycle_growth()}) {
    for (const bench::Growth& path : paths) {
      const Measure small = bench::measure([&] { return path.small(1); });
      const Measure large = bench::measure([&] { return path.large(1); });
      std::printf("| %s | %.3g s, %.0f MB | %.3g s, %.0f MB | %.1fx | %.1fx |\n", path.work.c_str(),
                  small.seconds, small.megabytes, large.seconds, large.megabytes,
                  large.seconds / small.seconds, large.megabytes / small.megabytes);
      tight = tight && small.answer >= 0 && large.answer >= 0;
    }
  }
  return tight;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  const std::string wanted = words.size() > 1 ? words[1] : "";
  if (wanted == "shapes") return report_shapes() ? 0 : 1;
  if (wanted == "questions") {
    const char* const heading = "| Work | Plain | probdp | Time over that |";
    return report_over_loops(heading, bench::question_races()) ? 0 : 1;
  }
  if (wanted == "growth") return report_growth() ? 0 : 1;
  if (wanted == "limits") {
    bench::report_limits();
    return 0;
  }
  const Python python =
      words.size() > 4 ? Python{{words[2], words[3], std::to_string(bench::most_seconds)}, words[4]}
                       : Python{};
  std::puts(
      "| Work | Against | Theirs | Ours, 1 thread | Ratio, 1 thread | Ratio, 2 threads | Floor |");
  std::puts("|---|---|---|---|---|---|---|");
  if (wanted == "largest") return report(bench::largest_race(), python) ? 0 : 1;
  bool all_agree = true;
  for (const auto& races :
       {bench::stencil_races(), bench::transition_races(), bench::cycle_races()}) {
    for (const bench::Race& race : races) {
      if (race.work.find(wanted) != std::string::npos)
        all_agree = report(race, python) && all_agree;
    }
  }
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
