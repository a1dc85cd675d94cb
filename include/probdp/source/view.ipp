#pragma once

#include <charconv>

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

template <class Weight>
void View::cut_range(RowsOf<Weight>& rows, const Range& range, Weight chance) {
  ascending_ = range.lies_above;
  if (range.own_place >= range.run.width) return add_run(rows, range.run, chance);
  const auto [before, rest] = range.run.split(range.own_place);
  for (const Run& run : {before, rest.split(1)[0], rest.split(1)[1]}) add_run(rows, run, chance);
}

template <class Weight>
void View::add_run(RowsOf<Weight>& rows, const Run& run, Weight chance) {
  if (run.width <= tuning.widest_listed_range) {
    for (std::uint64_t i = 0; i < run.width; ++i)
      rows.add_edge(state_at(run.line, run.first + i), chance);
  } else if (rows.keeps_ranges_whole) {
    rows.add_whole_range(run, chance);
  } else {
    const auto [low, high] = run.split_at_alignment();
    rows.add_edge(node_of(ascending_ ? high : low), chance);
    rows.add_edge(node_of(ascending_ ? low : high), chance);
  }
}

PROBDP_COMPILED_ONCE void reject_doubtful_edge() {
  throw Error(
      "the bounds of a Proven chance, or of what such chances leave to otherwise(), hold 0, and "
      "the answer hangs on whether it is 0. Solve for that chance directly, not as 1 less the "
      "others, or in a wider type, which for a residue of 0 is Rational; or set a step limit");
}

PROBDP_DEFAULTED_ONCE View::~View() = default;

PROBDP_COMPILED_ONCE View::View(const Source& source, ViewRules rules)
    : source_(source), rules_(std::move(rules)) {}

PROBDP_COMPILED_ONCE std::optional<Bounds> View::shortcut(Node state) {
  if (!rules_.shortcut_tolerance) return std::nullopt;
  std::optional<Bounds> bounds = source_.shortcut(state);
  if (!bounds) return bounds;
  const auto& [lower, upper] = *bounds;
  if (lower > upper) {
    throw Error("state " + name(state) + ": bounds() gives the lower end " + with_decimal(lower) +
                " above the upper end " + with_decimal(upper) + "; return Bounds{lower, upper}");
  }
  if (upper - lower > *rules_.shortcut_tolerance * std::min(abs(lower), abs(upper)))
    return std::nullopt;
  note_payoff({upper > 0, lower < 0, upper > 1});
  return bounds;
}

PROBDP_COMPILED_ONCE Id View::payoff(Node state) {
  if (beyond_frontier(state)) return frontier_worth(state);
  try {
    return intern_payoff(given_payoff(state));
  } catch (const Fault& fault) {
    throw Error("state " + name(state) + ": " + fault.what());
  }
}

PROBDP_COMPILED_ONCE void View::starts(Rows& rows) {
  if (const Node start = source_.only_start(); start != no_node) {
    rows.add_edge(start, Constants::one);
    return rows.close_row();
  }
  try {
    source_.read_starts(*this, rows);
  } catch (const Fault& fault) {
    throw Error(std::string("in starts(): ") + fault.what());
  }
}

PROBDP_COMPILED_ONCE RowSpan View::expand(Node node, std::int64_t step, Rows& rows) {
  const std::uint32_t first = rows.size();
  if (is_sum(node)) {
    expand_sum(node, Constants::one, rows);
    return {first, rows.size()};
  }
  source_.read_exactly(node, step, *this, rows);
  apply_policy(node, step, first, rows);
  for (std::uint32_t r = first; met_doubtful_edge_ && r < rows.size(); ++r) {
    const auto surely_leaves = [&](const Edge& edge) {
      return edge.target != node && !constants().may_be_zero(edge.chance);
    };
    const auto edges = rows.edges_of(rows.rows[r]);
    met_doubtful_loop_ =
        met_doubtful_loop_ || (std::ranges::none_of(edges, surely_leaves) &&
                               std::ranges::count(edges, node, &Edge::target) != std::ssize(edges));
  }
  return {first, rows.size()};
}

PROBDP_COMPILED_ONCE void View::retain(std::span<Node> states) {
  source_.retain(states);
  sums_.clear();
  children_ = {};
}

PROBDP_COMPILED_ONCE void View::forget_constants() { exact_.reset(); }

PROBDP_COMPILED_ONCE std::size_t View::bytes() const {
  return source_.bytes() + (exact_ ? exact_->constants.bytes() : 0) + sums_.bytes() +
         children_.bytes();
}

PROBDP_COMPILED_ONCE Id View::intern_chance(const Given& x) {
  Id id = intern(x, "a chance");
  if (constants()[id].kind == Constant::Kind::bounded && constants().may_be_zero(id))
    id = constants().bounded({0, constants().bounds(id).upper});
  return noting_zero(id);
}

PROBDP_COMPILED_ONCE Id View::intern_payoff(const Given& x) {
  return intern_amount(x, "the payoff", payoff_signs_);
}

PROBDP_COMPILED_ONCE Id View::intern_reward(const Given& x) {
  return intern_amount(x, "a reward", reward_signs_);
}

PROBDP_COMPILED_ONCE std::optional<Moves> View::intern_moves(const Place& extent,
                                                             std::span<const Move<Place>> moves) {
  Rows rows;
  begin_row(rows);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Id chance = intern_chance(moves[i].chance);
    if (constants().signs(chance).negative) return std::nullopt;
    if (chance != Constants::zero) rows.add_edge(static_cast<Node>(i), chance);
  }
  settle_row();
  Moves found{.extent = extent};
  for (const Edge& edge : rows.edges) {
    found.offsets.push_back(moves[edge.target].offset);
    found.chances.push_back(asks(Question::count) ? Constants::one : edge.chance);
  }
  return found;
}

PROBDP_COMPILED_ONCE void View::reject_negative(Id chance, const std::string& target) {
  throw Fault("the chance of going to " + target + " is negative, " +
              with_decimal(constants().middle(chance)) + "; chances lie between 0 and 1");
}

PROBDP_COMPILED_ONCE void View::reject_width() const {
  throw LimitError("a range holds more than the limit of " + std::to_string(rules_.widest) +
                   " states; narrow it, or raise " + option_name("max_states"));
}

PROBDP_COMPILED_ONCE void View::begin_row(Rows& rows) { builder().begin(rows); }

PROBDP_COMPILED_ONCE Id View::settle_row() {
  const Id left = builder().settle(rules_.exact_only && !asks(Question::count));
  met_doubtful_edge_ = met_doubtful_edge_ || builder().met_doubtful_edge();
  if (met_doubtful_edge_ && asks(Question::count)) reject_doubtful_edge();
  return left;
}

PROBDP_COMPILED_ONCE void View::finish_row(Rows& rows, Id reward) {
  for (const auto& [range, chance] : builder().ranges()) add_range(rows, range, chance);
  Signs rewards = signs_of_reward(reward);
  rows.close_row(reward);
  rows.for_each_edge_reward(rows.rows.back(),
                            [&](Edge /*edge*/, Id id) { rewards |= signs_of_reward(id); });
  rows.rows.back().rewards = rewards;
  if (!asks(Question::count)) return;
  for (std::size_t e = rows.rows.back().first; e < rows.edges.size(); ++e)
    rows.edges[e].chance = Constants::one;
}

PROBDP_COMPILED_ONCE void View::add_range(RowsOf<Id>& rows, const Range& range, Id chance) {
  cut_range(rows, range, chance);
}

PROBDP_COMPILED_ONCE void View::add_range(RowsOf<double>& rows, const Range& range, double chance) {
  cut_range(rows, range, chance);
}

PROBDP_COMPILED_ONCE void View::add_range(RowsOf<std::uint64_t>& rows, const Range& range,
                                          std::uint64_t chance) {
  cut_range(rows, range, chance);
}

PROBDP_COMPILED_ONCE void View::make_exact() { exact_ = std::make_unique<Exact>(); }

PROBDP_COMPILED_ONCE bool View::has_shortcut(Node state) { return shortcut(state).has_value(); }

inline Id View::frontier_worth(Node state) {
  if (asks(Question::nothing)) return Constants::zero;
  const bool asks_model = asks(Question::value) && shape().shortcut;
  std::optional<Bounds> bounds = asks_model ? source_.shortcut(state) : std::nullopt;
  if (!bounds) bounds = rules_.frontier->range;
  met_unbounded_ = met_unbounded_ || !bounds;
  if (!bounds) return Constants::zero;
  const Id id = constants().big(rules_.frontier->upper_ends ? bounds->upper : bounds->lower);
  frontier_signs_ |= constants().signs(id);
  return id;
}

PROBDP_COMPILED_ONCE void View::reject_decision(Node state, Decision decision) const {
  if (decision.made) throw Doubt();
  throw Error(
      "the best policy was found for another question, and never meets state " + name(state) +
      worded("; lower negligible if it is set, or fix the choices yourself, with with_policy",
             "; lower --negligible, or leave it out"));
}

PROBDP_COMPILED_ONCE std::array<Node, 2> View::find_children(Node sum) {
  const auto [left, right] = sums_.children(sum);
  return {node_of(left), node_of(right)};
}

inline Id View::intern(const Given& x, const char* what) {
  if (x.kind() == Given::Kind::not_finite)
    throw Fault(std::string(what) + " is NaN or infinite, or its bounds are; give a finite number");
  met_bounds_ = met_bounds_ || x.kind() == Given::Kind::ball || x.kind() == Given::Kind::bounded;
  return constants().given(x);
}

inline Id View::intern_amount(const Given& x, const char* what, Signs& noted) {
  const Id id = intern(x, what);
  if (rules_.exact_only && constants()[id].floating()) require_short(id, what);
  noted |= constants().signs(id);
  return id;
}

inline Signs View::signs_of_reward(Id id) {
  Signs signs = constants().signs(id);
  if (constants()[id].kind == Constant::Kind::residue) signs.negative = true;
  if (constants().may_be_zero(id)) signs.positive = signs.negative = met_doubtful_reward_ = true;
  return signs;
}

inline Node View::node_of(const Run& run) {
  return run.width == 1 ? state_at(run.line, run.first) : sums_.node(run);
}

inline void View::require_short(Id id, const char* what) {
  const Rational x = constants().exact(id);
  if (is_short_decimal(x)) return;
  throw Fault(std::string(what) + ", " + double_text(x) +
              ", is rounded floating point, so no exact answer follows. Write it as "
              "Ratio{1, 10}, 0.1_p or a Rational");
}

}  // namespace probdp::detail
