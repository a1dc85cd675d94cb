#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Two ways to one number. Ours includes its bounds, and takes a thread count.
struct Race {
  std::string work;
  std::string rival_name;
  double floor = 0;  // the least ratio that we promise
  std::function<double()> rival;
  std::function<double(int)> ours;
  /// The answer to compare ours with, where the rival is timed on smaller work.
  std::function<double()> check = nullptr;
};

std::vector<Race> stepping_races();
std::vector<Race> cycle_races();

}  // namespace bench
