// Counts paths until absorption. With a step limit the usual methods count, as every chance is 1.
#pragma once

#include "probdp/number/wording.hpp"
#include "probdp/solve/absorbing/search.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

template <Field F>
class PathCounter {
 public:
  using Rows = typename Context<F>::Rows;

  explicit PathCounter(Context<F>& context) : context_(context) {}

  Solution run() {
    Rows starts;
    context_.read_starts(starts);
    ComponentSearch search(context_.monitor, *counts_, *this);
    for (const auto& edge : starts.edges) search.search(edge.target);
    Count all;
    for (const auto& edge : starts.edges) add(all, edge.target);
    Solution solution;
    solution.value =
        all.endless ? Infinity{sign_of_endless(all)} : context_.field.answer(all.paths);
    solution.method = "count, memoised search";
    solution.columns = {counts_};
    solution.loop = loop_;
    return solution;
  }

  // As the search's visitor.

  std::span<const Node> targets_of(Node node) { return context_.targets_of(node); }

  [[gnu::noinline]] std::optional<std::span<const Node>> waits_of(Node node) {
    if (const std::span<const Node> targets = targets_of(node); !targets.empty()) return targets;
    counts_->set(node, context_.payoff(node));
    signs_[node] = context_.view.constants().signs(context_.view.payoff(node));
    return std::nullopt;
  }

  /// A path can go round a cycle any number of times, which matters if it can then be paid.
  [[gnu::noinline]] void solve(const Members& component) {
    Count count;
    std::uint64_t edges = 0;
    for (const Node node : component.nodes) {
      for (const Node target : targets_of(node)) {
        add(count, target);
        ++edges;
      }
    }
    if (!count.endless && count.signs.any() && count.circles) {
      count.endless = true;
      if (context_.problem.names_loop) loop_ = {context_.view.name(component.some_state())};
    }
    for (const Node node : component.nodes) {
      signs_[node] = count.signs;
      count.endless ? counts_->set_infinite(node, infinity_of(sign_of_endless(count)))
                    : counts_->set(node, count.paths);
    }
    context_.monitor.tick(edges * context_.cost(count.paths),
                          [&] { return counts_->bytes() + bytes(); });
  }

  std::size_t bytes() const { return signs_.bytes(); }

 private:
  struct Count {
    typename F::Value paths{};
    Signs signs;  // of the payoffs that they reach
    bool endless = false;
    bool circles = false;
  };

  static int sign_of_endless(const Count& count) {
    if (!count.signs.both()) return count.signs.positive ? 1 : -1;
    throw Error("endlessly many paths end in payoffs of both signs; set " + a_step_limit());
  }

  /// An edge to a node that is not solved stays in the component.
  void add(Count& count, Node target) const {
    const Status status = counts_->status(target);
    count.circles = count.circles || status == Status::unsolved;
    if (status == Status::unsolved) return;
    context_.field.add(count.paths, (*counts_)[target]);
    count.signs |= signs_.get(target);
    count.endless = count.endless || status != Status::finite;
  }

  Context<F>& context_;
  std::shared_ptr<Values<F>> counts_ = std::make_shared<Values<F>>(context_.field);
  Table<Signs> signs_;
  std::optional<Loop> loop_;
};

}  // namespace probdp::detail
