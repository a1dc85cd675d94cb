// One test: its input and its answer.
#pragma once

#include <cstdlib>
#include <sstream>

#include "probdp/judge/main.hpp"
#include "probdp/judge/settings.hpp"
#include "probdp/verify/truth.hpp"

namespace probdp::detail::judge {

struct Test {
  std::string input;
  Truth truth;
};

inline constexpr const char* empty_input_advice =
    "the input is empty; write() must write to the stream that it is given, not to std::cout";

inline Test make_test(const Generator& generate, TestId id) {
  std::mt19937_64 random(id.seed);
  std::srand(static_cast<unsigned>(id.seed));  // or every test's process would draw the same
  std::ostringstream input;
  input.imbue(std::locale::classic());
  // With the usual six digits, a solution would read another number than the model has.
  input.precision(std::numeric_limits<double>::digits10);
  std::function<Items()> answer = generate(random, id.size, input);
  return {input.str(), Truth(std::move(answer))};
}

}  // namespace probdp::detail::judge
