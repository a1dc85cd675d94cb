#include "subject.hpp"

std::vector<net::Variant> net::decision_processes() {
  return {variant<Point<2>, Form{.choices = true}>(),
          variant<int, Form{.choices = true, .timed = true}>(),
          variant<int, Form{.choices = true, .shortcuts = true}>(),
          variant_with_policy<int, Form{.box = true, .choices = true}>()};
}
