// An example with several parts runs the one that its argument names.
#pragma once

#include <iostream>
#include <map>
#include <string>

inline int run_part(const std::map<std::string, void (*)()>& parts, int argc, char** argv) try {
  const auto part = parts.find(argc == 2 ? argv[1] : "");
  if (part != parts.end()) {
    part->second();
    return 0;
  }
  std::cerr << "give one of these:";
  for (const auto& each : parts) std::cerr << ' ' << each.first;
  std::cerr << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
