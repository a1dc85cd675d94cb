// From the names in a question to the states of a file.
#pragma once

#include "probdp/file/network.hpp"

namespace probdp::detail {

/// By a name, a label or a condition on variables, or several with commas between. A state brings
/// the twin in which a `done` row stops a run.
std::vector<Node> states_named(const Network& network, const std::vector<std::string>& texts);

/// Throws if the text names none, or several.
Node state_named(const Network& network, const std::string& text);

/// A start that would stop the run at once gives way to a copy that has its rows, and no marks.
void leave_starts(Network& network);

/// Sets the starts, the targets and the avoided states of a network that has been read.
void place_question(Network& network, const Query& query);

}  // namespace probdp::detail
