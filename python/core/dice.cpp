// Tables of outcomes. They cross as tuples of pairs, each of a value and its chance.
#include <nanobind/stl/vector.h>

#include "job.hpp"

namespace probdp::python {
namespace {

nb::tuple pairs_of(const Outcomes& outcomes) {
  nb::list pairs;
  for (const auto& [value, chance] : outcomes)
    pairs.append(nb::make_tuple(value, object_of(chance)));
  return nb::tuple(pairs);
}

std::vector<Outcomes::Outcome> listed_in(nb::handle pairs) {
  std::vector<Outcomes::Outcome> listed;
  for (const nb::handle pair : pairs) {
    int value = 0;
    if (!nb::try_cast(pair[0], value)) reject_large_outcome();
    listed.push_back({value, Chance(given_of(pair[1], "a chance"))});
  }
  return listed;
}

/// `inner` has the table that is drawn after each outcome of `outer`, which are 0, 1 and so on.
nb::tuple mixture(nb::handle outer, const nb::list& inner) {
  std::vector<Outcomes> tables;
  for (const nb::handle pairs : inner) tables.emplace_back(listed_in(pairs));
  const auto table_after = [&](int place) { return tables.at(static_cast<std::size_t>(place)); };
  return pairs_of(Outcomes(listed_in(outer)).map(table_after));
}

nb::tuple binomial_pairs(int trials, nb::handle chance) {
  const Given p = given_of(chance, "the chance");
  if (!p.is_floating()) return pairs_of(binomial(trials, p.bounds().lower));
  if (p.kind() == Given::Kind::real) return pairs_of(binomial(trials, p.real()));
  throw Error("give binomial its chance as a Fraction, as text or as a finite float");
}

nb::tuple roll_pairs(int count, int faces) {
  nb::list pairs;
  for (const auto& [roll, chance] : rolls(count, faces))
    pairs.append(nb::make_tuple(nb::tuple(nb::cast(roll)), object_of(chance)));
  return nb::tuple(pairs);
}

template <class... Counts>
auto as_pairs(Outcomes (*tabulate)(Counts...)) {
  return [tabulate](Counts... counts) {
    return pairs_of(unlocked(nb::none(), [&] { return tabulate(counts...); }));
  };
}

}  // namespace

void bind_dice(nb::module_& module) {
  module.def("dice", as_pairs(dice))
      .def("keep_highest", as_pairs(keep_highest))
      .def("keep_lowest", as_pairs(keep_lowest))
      .def("hypergeometric", as_pairs(hypergeometric))
      .def("binomial", binomial_pairs, nb::arg(), nb::arg().none())
      .def("rolls", roll_pairs)
      .def("outcomes", [](nb::handle pairs) { return pairs_of(listed_outcomes(listed_in(pairs))); })
      .def("mixture", mixture)
      .def("sum_of_outcomes", [](nb::handle first, nb::handle second) {
        const Outcomes a(listed_in(first));
        const Outcomes b(listed_in(second));
        return pairs_of(unlocked(nb::none(), [&] { return a + b; }));
      });
}

}  // namespace probdp::python
