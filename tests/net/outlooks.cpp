#include "subject.hpp"

std::vector<net::Variant> net::outlooks() {
  return {variant<Point<2>, Form{.box = true, .given = true, .discounted = true}>(),
          variant<int, Form{.timed = true, .given = true}>(),
          variant<int, Form{.box = true, .moves = true, .given = true}>(),
          variant<int, Form{.given = true, .proven = true}>(),
          variant<int, Form{.discounted = true}>(),
          variant<Point<2>, Form{.box = true, .choices = true, .discounted = true}>(),
          variant<int, Form{.box = true, .choices = true, .proven = true}>()};
}
