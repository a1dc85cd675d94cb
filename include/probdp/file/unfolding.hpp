// A model as files hold one: a single start, no step limit, and no payoff but rewards and labels.
#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/file/listing.hpp"

namespace probdp::detail {

/// Under a step limit a state is listed once for each step. Two kinds of state are added: one that
/// leads to the starts, unless there is a single start that goes on or pays nothing; and a twin for
/// a state that only loops, since a reader would take that for absorbing.
class Unfolding final : public Listing {
 public:
  explicit Unfolding(const Problem& problem)
      : view_(*problem.source, {.question = problem.question}),
        timed_(problem.steps().has_value()),
        explorer_(view_, problem.steps(), problem.options, timed_) {}

  void run(const Visitor& visit) override {
    const Rows& first = explorer_.start();
    std::vector<Transition> starts = list_row(view_, explorer_, first, first.rows[0]);
    shift_ = starts.size() > 1 || (explorer_.stops(0) && payoff_at(0) != 0) ? 1 : 0;
    for (Transition& each : starts) each.to += shift_;
    if (shift_ != 0) visit(ListedState{0, {"init"}, {{"start", starts}}});
    for (std::uint32_t i = 0; i < explorer_.size(); ++i) explorer_.other_bytes = visit(listed(i));
    if (view_.met_bounds()) throw NotExact();
  }

  std::uint32_t size() const override { return explorer_.size() + shift_; }
  bool has_choices() const override { return view_.shape().choices; }
  bool is_game() const override { return maximizer_chooses_ && minimizer_chooses_; }

  std::vector<std::string> reward_names() const override { return {"reward", "total"}; }

  /// The total has the payoff that the step leads to. The loop of a stopped state pays nothing.
  std::vector<Rational> rewards(const ListedState& state, const Transition& step) override {
    return {step.reward,
            step.to == state.number ? step.reward : step.reward + payoff_at(step.to - shift_)};
  }

  std::string name(std::uint32_t number) const override {
    if (number < shift_) return "(start)";
    const Explorer::Entry entry = explorer_[number - shift_];
    std::string text = view_.name(entry.state);
    if (text.size() > 2 && text.find('"', 1) == text.size() - 1 && text[0] == '"')
      text = text.substr(1, text.size() - 2);
    return timed_ ? text + " @" + std::to_string(entry.step) : text;
  }

 private:
  Rational payoff_at(std::uint32_t i) {
    return explorer_.stops(i) ? view_.constants().exact(view_.payoff(explorer_[i].state)) : 0;
  }

  ListedState listed(std::uint32_t i) {
    ListedState state{i + shift_};
    const Node node = explorer_[i].state;
    if (state.number == 0) state.labels.emplace_back("init");
    if (explorer_.stops(i)) {
      state.labels.emplace_back("done");
      if (payoff_at(i) > 0) state.labels.emplace_back("goal");
      state.choices = {{"stop", {{state.number, 1, 0}}}};
      return state;
    }
    const Rows& rows = explorer_.expand(i);
    if (has_choices())
      state.labels.emplace_back(view_.source().maximizes(node) ? "maximize" : "minimize");
    if (rows.size() > 1)
      (view_.source().maximizes(node) ? maximizer_chooses_ : minimizer_chooses_) = true;
    bool leaves = false;
    for (std::uint32_t r = 0; r < rows.size(); ++r) {
      state.choices.push_back({has_choices() ? view_.source().action_name(node, r) : "",
                               list_row(view_, explorer_, rows, rows.rows[r])});
      for (Transition& each : state.choices.back().transitions) {
        each.reward += view_.constants().exact(rows.rows[r].reward);
        each.to += shift_;
        leaves = leaves || timed_ || explorer_[each.to - shift_].state != node;
      }
    }
    if (!leaves) lead_to_twin(i, state);
    return state;
  }

  void lead_to_twin(std::uint32_t i, ListedState& state) {
    const std::uint32_t twin = explorer_.repeat(i) + shift_;
    for (ListedChoice& choice : state.choices) {
      for (Transition& each : choice.transitions) each.to = twin;
    }
  }

  View view_;
  bool timed_;
  Explorer explorer_;
  std::uint32_t shift_ = 0;
  bool maximizer_chooses_ = false;
  bool minimizer_chooses_ = false;
};

}  // namespace probdp::detail
