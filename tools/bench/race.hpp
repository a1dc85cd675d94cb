#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Rival {
  std::string name;
  double floor = 0;  // the least ratio that we promise on two cores
  /// In C++; or else the arguments of rivals.py, where MODEL stands for the exported model.
  std::function<double()> loop = nullptr;
  std::vector<std::string> script = {};
};

/// Several ways to one number. Ours includes its bounds, and takes a thread count.
struct Race {
  std::string work;
  std::function<double(int)> ours;
  std::vector<Rival> rivals;
  std::function<void(const std::string&)> save = nullptr;
};

/// One path at two sizes, the second with ten times the work.
struct Growth {
  std::string work;
  std::function<double(int)> small;
  std::function<double(int)> large;
};

std::vector<Race> stencil_races();
std::vector<Race> transition_races();
std::vector<Race> cycle_races();
/// Each has one rival, a loop.
std::vector<Race> shape_races();
std::vector<Race> question_races();
/// The sum of the answers of so many solves of ten states.
double tiny_solves(int count);
std::vector<Growth> stencil_growth();
std::vector<Growth> transition_growth();
std::vector<Growth> cycle_growth();
/// A box of 10^9 states, which needs 16 GB.
Race largest_race();
void report_limits();

/// Keeps the compiler from specialising either side to the size.
inline int opaque(int x) {
  const volatile int hidden = x;
  return hidden;
}

}  // namespace bench
