// The probdp command.
#include "catalog.hpp"

int main(int argc, char** argv) {
  using namespace probdp::catalog;
  const std::map<std::string, std::string> sources{
#if __has_include("modules.inc")
#include "modules.inc"
#endif
  };
  std::vector<Problem> problems;
  for (const auto& part : {chances(), expectations(), twins()}) {
    for (const Problem& problem : part) problems.push_back(problem);
  }
  for (Problem& problem : problems) problem.lesson.source = sources.at(problem.name);
  return probdp::detail::command_main(argc, argv, problems);
}
