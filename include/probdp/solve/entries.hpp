// Reads the entries of a solution's tables. A solve holds only its value to the tolerance, so an
// entry always comes with bounds of its own, and as a bare number only if they show it to be known.
#pragma once

#include <algorithm>

#include "probdp/solve/solution.hpp"

namespace probdp::detail {

/// A chance stays in [0, 1], and a sum of gains at 0 or above.
ValueLimits limits_from(Signs payoffs, Signs rewards);

void clip(Estimate& estimate, ValueLimits limits);

/// An entry as a solver left it, with bounds that also cover what the solver left out.
Answer bounded(const Solution& solution, Answer entry);

/// Whether a bounded entry meets the tolerance for a number of its own size, or of `size`.
bool keeps_digits(const Solution& solution, const Answer& entry, const Wide& size = {});

/// Where terms cancel, an entry is held to the size of the value's terms or of the largest entry.
bool is_known(const Solution& solution, const Answer& entry);

/// The number for a state if it is plainly known and held in doubles, which is the usual case.
std::optional<double> known_double(const Solution& solution, const Column& column, Node state);

bool is_known(const Solution& solution, const Column& column, Node state);

/// Whether `test(solution, entry)` holds for every entry of step 0, of a time course and of passage
/// times, those left out included.
bool all_entries(const Solution& solution, bool (*test)(const Solution&, const Answer&));

bool knows_all_entries(const Solution& solution);

/// The states that a table of step 0 lists: all, but for those that a frontier leaves open.
std::vector<Node> listed_states(const Solution& solution);

}  // namespace probdp::detail
