#include "python_source.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "probdp/source/exact_row.hpp"

namespace probdp::python {

PythonSource::PythonSource(nb::handle trait, nb::handle grid, bool remembers)
    : Source({}), remembers_(remembers) {
  const InPython lock;
  const auto member = [&](const char* name) {
    nb::object found = nb::getattr(trait, name);
    return found.is_none() ? nb::object() : found;
  };
  python_ = std::make_unique<Objects>(
      Objects{.start = member("start"),
              .starts = member("starts"),
              .absorbing = member("absorbing"),
              .transitions = member("transitions"),
              .payoff = member("payoff"),
              .reward = member("reward"),
              .actions = member("actions"),
              .maximizes = member("maximizes"),
              .bounds = member("bounds"),
              .describe = member("describe"),
              .space = member("space"),
              .grid = nb::borrow(grid),
              .next = nb::cast(Next()),
              .offers = {},
              .recording = std::make_unique<Recording>(grid.is_none() ? nb::object(nb::tuple())
                                                                      : grid.attr("cells")())});
  const Objects& has = *python_;
  keeps_edge_rewards_ = is_true(trait.attr("keeps_edge_rewards"));
  reward_takes_action_ = is_true(trait.attr("reward_takes_action"));
  if (!grid.is_none()) extents_ = nb::cast<std::vector<std::uint64_t>>(grid.attr("extents"));
  shape_ = {.steps = nb::cast<std::optional<std::int64_t>>(trait.attr("steps")),
            .timed = is_true(trait.attr("is_timed")),
            .choices = has.actions.is_valid(),
            .shortcut = has.bounds.is_valid(),
            .payoffs = has.payoff.is_valid(),
            .state_rewards = has.reward.is_valid(),
            .edge_rewards = true,  // only running the model can show that it has none
            .moves = !grid.is_none() && is_true(grid.attr("moves")),
            .named = member("name").is_valid(),
            .box_too_large = has.space.is_valid() && is_true(has.space.attr("is_vast")),
            .cells = recording().states.size() - 1,
            .extents = extents_};
  remembers_ = remembers_ && !shape_.timed;
  if (shape_.moves) std::ranges::copy_backward(extents_, extent_.end());
}

PythonSource::~PythonSource() {
  const InPython lock;
  python_.reset();
}

bool PythonSource::has_value() const {
  return shape_.payoffs || shape_.state_rewards || recording().has_edge_rewards || !has_rows_;
}

PythonSource::Known& PythonSource::known(Node node) const {
  if (node >= known_.size()) known_.resize(recording().states.size());
  return known_[node];
}

bool PythonSource::says_absorbing(Node node) const {
  if (const std::optional<bool> said = known(node).absorbing) return *said;
  const InPython lock;
  return known(node).absorbing.emplace(is_true(python_->absorbing(state(node))));
}

bool PythonSource::absorbing(Node node) const {
  if (says_absorbing(node)) return true;
  if (known(node).rows != 0 || in_space(node)) return false;
  const InPython lock;
  reject_stray(node, repr_of(python_->space.attr("first")), repr_of(python_->space.attr("last")));
}

bool PythonSource::in_space(Node node) const {
  if (node < shape_.cells || !python_->space.is_valid()) return true;
  const InPython lock;
  return is_true(python_->space.attr("contains")(state(node)));
}

Amount PythonSource::amount_from(const char* member, Node node, nb::handle given) const {
  if (given.is_none()) {
    throw Error("state " + name(node) + ": " + member +
                " is None; return a number on every path through it");
  }
  return recording().amount_of(given, member);
}

Given PythonSource::payoff(Node node) const {
  const auto given = [&](Amount x) {
    return recording().with_number(x, [](const auto& number) { return Given(as_given(number)); });
  };
  std::vector<Call>& calls = recording().calls;
  if (known(node).payoff_call != Known::unasked)
    return given(calls[known(node).payoff_call].amount);
  const InPython lock;
  if (!remembers_) recording().forget_calls();
  const Amount amount = amount_from("the payoff", node, python_->payoff(state(node)));
  if (remembers_) {
    known(node).payoff_call = calls.size();
    calls.push_back({Call::Kind::end, node, amount});
  }
  return given(amount);
}

bool PythonSource::maximizes(Node node) const {
  if (!shape_.choices) return true;
  if (const std::optional<bool> said = known(node).maximizes) return *said;
  const InPython lock;
  return known(node).maximizes.emplace(is_true(python_->maximizes(state(node))));
}

std::optional<Bounds> PythonSource::shortcut(Node node) const {
  const InPython lock;
  const nb::object bounds = python_->bounds(state(node));
  if (bounds.is_none()) return std::nullopt;
  return Bounds{rational_of(bounds[0]), rational_of(bounds[1])};
}

Node PythonSource::only_start() const {
  if (!python_->start.is_valid()) return no_node;
  const InPython lock;
  return recording().states.insert(python_->start());
}

void PythonSource::read_starts(View& view, Rows& rows) const {
  std::vector<Call>& calls = recording().calls;
  const std::size_t first = calls.size();
  {
    const InPython lock;
    Next::record(python_->next, recording(), nb::none(), python_->starts, {});
  }
  if (std::ranges::count(std::span(calls).subspan(first), Call::Kind::reward, &Call::kind) != 0)
    reject_start_reward();
  calls.push_back({Call::Kind::end, no_node, {}});
  view.begin_row(rows);
  replay(first, view, rows);
  view.finish_row(rows, Constants::zero);
  calls.resize(first);
}

nb::list PythonSource::actions_of(Node node) const {
  const nb::int_ key(node);
  if (python_->offers.contains(key)) return nb::borrow<nb::list>(python_->offers[key]);
  const nb::list offered;
  python_->actions(state(node), offered.attr("append"));
  if (offered.empty()) reject_no_action(node);
  python_->offers[key] = offered;
  constexpr std::size_t list_in_dict = 160;
  offer_bytes_ += list_in_dict + offered.size() * sizeof(PyObject*);
  return offered;
}

Amount PythonSource::reward_of(Node node, nb::handle action) const {
  const nb::object& reward = python_->reward;
  if (!reward.is_valid()) return {};
  return amount_from("the reward", node,
                     reward_takes_action_ ? reward(state(node), action) : reward(state(node)));
}

void PythonSource::record(Node node, std::int64_t step) const {
  const InPython lock;
  if (!remembers_) recording().forget_calls();
  const std::size_t first = recording().calls.size();
  const nb::object step_given = shape_.timed ? nb::int_(step) : nb::object();
  std::uint32_t rows = 0;
  const auto record_row = [&](nb::handle action) {
    Next::record(python_->next, recording(), state(node), python_->transitions,
                 {state(node), action, step_given});
    const Amount reward = reward_of(node, action);
    recording().calls.push_back({Call::Kind::end, node, reward});
    ++rows;
  };
  if (shape_.choices) {
    for (const nb::handle action : actions_of(node)) record_row(action);
  } else {
    record_row({});
  }
  known(node).first_call = first;
  known(node).rows = rows;
  has_rows_ = true;
}

void PythonSource::read_exactly(Node node, std::int64_t step, View& view, Rows& rows) const {
  if (!remembers_ || known(node).rows == 0) record(node, step);
  const std::uint32_t count = known(node).rows;
  std::size_t at = known(node).first_call;
  for (std::uint32_t action = 0; action < count; ++action) {
    try {
      view.begin_row(rows);
      at = replay(at, view, rows);
      view.finish_row(rows, step_reward_id(recording().calls[at - 1].amount, view));
    } catch (const Fault& fault) {
      reject_row(fault, node, action_name(node, action), step);
    }
  }
}

std::size_t PythonSource::replay(std::size_t at, View& view, Rows& rows) const {
  const std::vector<Call>& calls = recording().calls;
  const auto reward_after = [&](std::size_t i) {
    const Call& after = calls[i + 1];
    const bool collects = keeps_edge_rewards_ && after.kind == Call::Kind::reward;
    return collects ? reward_id(after.amount, view) : Constants::zero;
  };
  std::size_t rest = 0;
  for (; calls[at].kind != Call::Kind::end; ++at) {
    const Call& call = calls[at];
    if (call.kind == Call::Kind::reward) continue;
    if (call.kind == Call::Kind::rest) {
      view.builder().expect_rest();
      rest = at;
    } else if (const Id chance = chance_id(call, view); call.kind == Call::Kind::range) {
      const Range& range = recording().ranges[call.target];
      if (range.run.width > view.rules().widest) view.reject_width();
      view.builder().add_range(range, chance);
    } else if (chance != Constants::zero) {
      rows.add_edge(call.target, chance, reward_after(at));
    }
  }
  if (const Id left = view.settle_row(); left != Constants::zero)
    rows.add_edge(calls[rest].target, left, reward_after(rest));
  return at + 1;
}

Id PythonSource::chance_id(const Call& call, View& view) const {
  const Id id =
      recording().with_number(call.amount, [&](const auto& x) { return view.intern_chance(x); });
  if (view.constants().signs(id).negative)
    view.reject_negative(id, call.kind == Call::Kind::range ? "a range" : name(call.target));
  return id;
}

Id PythonSource::reward_id(Amount reward, View& view) const {
  if (!view.counts_rewards()) return Constants::zero;
  return recording().with_number(reward, [&](const auto& x) { return view.intern_reward(x); });
}

Id PythonSource::step_reward_id(Amount reward, View& view) const {
  if (shape_.state_rewards && view.counts_rewards()) return reward_id(reward, view);
  return view.intern_reward(view.asks(Question::steps));
}

Node PythonSource::state_on_line(Node line, Coordinate position) const {
  States& all = recording().states;
  if (const Node node = all.find_on_line(line, position); node != no_node) return node;
  const InPython lock;
  return all.insert_on_line(line, position);
}

std::string PythonSource::name(Node node) const {
  const InPython lock;
  return text_of(python_->describe(state(node)));
}

std::string PythonSource::action_name(Node node, std::uint32_t action) const {
  if (!shape_.choices) return {};
  const InPython lock;
  return text_of(actions_of(node)[action]);
}

std::optional<Moves> PythonSource::moves(View& view) const {
  std::vector<Move<Place>> placed;
  const InPython lock;
  for (const nb::handle move : python_->grid.attr("moves"))
    placed.push_back({nb::cast<Place>(move[0]), Chance(given_of(move[1], "a chance"))});
  has_rows_ = true;
  return view.intern_moves(extent_, placed);
}

void PythonSource::probe(Place first, View& view, std::span<Cell> cells) const {
  const InPython lock;
  for (Cell& cell : cells) {
    const Node node = node_at(first);
    cell = {says_absorbing(node)};
    if (!shape_.payoffs) {
      cell.payoff = view.intern_payoff(view.asks(Question::count) && cell.absorbing);
    } else if (view.counts_payoff()) {
      cell.payoff = view.intern_payoff(payoff(node));
    }
    if (!cell.absorbing && view.has_state_rewards())
      cell.reward = step_reward_id(reward_of(node, {}), view);
    ++first[2];
  }
}

Node PythonSource::node_at(const Place& place) const {
  std::int64_t cell = 0;
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    if (place[axis] < 0 || place[axis] >= extent_[axis]) {
      const InPython lock;
      return recording().states.insert(python_->grid.attr("state_at")(place));
    }
    cell = cell * extent_[axis] + place[axis];
  }
  return static_cast<Node>(cell);
}

std::optional<Place> PythonSource::place_of(Node node) const {
  if (node >= shape_.cells) return std::nullopt;
  return Place{node / extent_[2] / extent_[1], node / extent_[2] % extent_[1], node % extent_[2]};
}

std::size_t PythonSource::bytes() const {
  return recording().bytes() + vector_bytes(known_) + offer_bytes_;
}

void PythonSource::retain(std::span<Node> nodes) const {
  const InPython lock;
  auto kept = std::make_unique<Recording>(states().attr("__getitem__")(nb::slice(shape_.cells)));
  for (Node& node : nodes) {
    if (node > shape_.sink()) node = kept->states.insert(state(node));
  }
  kept->has_edge_rewards = recording().has_edge_rewards;
  python_->recording = std::move(kept);
  python_->offers = {};
  known_.clear();
  offer_bytes_ = 0;
  ++renumberings_;
}

}  // namespace probdp::python
