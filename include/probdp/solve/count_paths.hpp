// Counts paths until absorption. With a step limit the usual methods count, as every chance is 1.
#pragma once

#include "probdp/solve/component_search.hpp"

namespace probdp::detail {

template <Field F>
class PathCounter {
 public:
  explicit PathCounter(Job<F>& job) : job_(job) {}

  Solution run() {
    Rows starts;
    job_.process.starts(starts);
    ComponentSearch search(job_, *this);
    for (const Edge& edge : starts.edges) search.search(edge.target);
    const Count all = sum(starts.edges);
    Solution solution;
    solution.value = all.endless ? Infinity{sign_of_endless(all)} : job_.field.answer(all.paths);
    solution.method = "count, memoised search";
    note_method(Method::count);
    solution.columns = {counts_};
    solution.loop = loop_;
    return solution;
  }

  void absorbed(Node state) {
    counts_->set(state, job_.payoff(state));
    signs_[state] = job_.process.constants().signs(job_.process.payoff(state));
  }

  void cut(Node /*state*/, const Bounds& /*bounds*/) {}  // bounds() are of the value, so unused

  /// A path can go round a cycle any number of times, which matters if it can then be paid.
  std::uint64_t solve(const Component& component) {
    const auto edges =
        component.rows.edges_of(RowSpan{component.first_rows[0], component.rows.size()});
    Count count = sum(edges);
    const auto inside = [&](Edge edge) { return component.local(edge.target) < component.size(); };
    if (!count.endless && count.signs.any() && std::ranges::any_of(edges, inside)) {
      count.endless = true;
      if (job_.request.names_loop) loop_ = {job_.process.name(component.some_state())};
    }
    for (const Node node : component.nodes) {
      signs_[node] = count.signs;
      count.endless ? counts_->set_infinite(node, infinity_of(sign_of_endless(count)))
                    : counts_->set(node, count.paths);
    }
    return edges.size() * job_.cost(count.paths);
  }

  std::size_t bytes() const { return counts_->bytes() + signs_.bytes(); }

 private:
  struct Count {
    typename F::Value paths{};
    Signs signs;  // of the payoffs that they reach
    bool endless = false;
  };

  static int sign_of_endless(const Count& count) {
    if (!count.signs.both()) return count.signs.positive ? 1 : -1;
    throw Error("endlessly many paths end in payoffs of both signs; set a step limit");
  }

  /// Over the edges that lead to solved nodes.
  Count sum(std::span<const Edge> edges) const {
    Count count;
    for (const Edge& edge : edges) {
      if (!counts_->has(edge.target)) continue;
      job_.field.add(count.paths, (*counts_)[edge.target]);
      count.signs |= signs_.get(edge.target);
      count.endless = count.endless || counts_->status(edge.target) != Status::finite;
    }
    return count;
  }

  Job<F>& job_;
  std::shared_ptr<Values<F>> counts_ = std::make_shared<Values<F>>(job_.field);
  Table<Signs> signs_;
  std::optional<Loop> loop_;
};

}  // namespace probdp::detail
