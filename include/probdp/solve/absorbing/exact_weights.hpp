// Writes the matrix of a system in doubles again, from the model's exact rows, with what rounding
// takes from each number. Long runs multiply the error of a weight, and this takes it out of the
// residual, for one component and with no wider solve.
#pragma once

#include "probdp/solve/absorbing/system.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

class ExactWeights {
 public:
  using Doubles = Balls<double>;

  ExactWeights(Context<Doubles>& context, System<Doubles>& system)
      : context_(context), system_(system) {}

  /// `nodes` have one row each. `place(node)` is a node's number in the system, or `none`.
  void write(std::span<const Node> nodes, auto place) {
    note_method(Method::exact_weights);
    Graph& graph = system_;
    graph.clear();
    system_.weights.clear();
    system_.exits.clear();
    Rows rows;
    for (const Node node : nodes) {
      rows.clear();
      context_.read_exactly(node, rows);
      Wide exit(0.0, bits);
      for (const Edge& edge : rows.edges) {
        const Local to = place(edge.target);
        if (to == none) exit = exit + chance_of(edge);
        if (to == none || to == graph.size()) continue;
        graph.targets.push_back(to);
        add(split(edge), system_.weights, system_.remainders);
      }
      add(split(exit), system_.exits, system_.exit_remainders);
      graph.close_row();
      graph.close_node();
      context_.monitor.tick(rows.edges.size(),
                            [&] { return known_.bytes() + system_.remainders.bytes(); });
    }
  }

 private:
  /// So far beyond two doubles that its own roundings do not count.
  static constexpr long bits = 192;

  struct Split {
    double rounded = 0;
    double remainder = 0;
  };

  static void add(Split x, Buffer<double>& rounded, Buffer<double>& remainders) {
    rounded.push_back(x.rounded);
    remainders.push_back(x.remainder);
  }

  /// Counting every state of a range.
  Wide chance_of(const Edge& edge) const {
    return {context_.view.constants().exact(edge.chance) * context_.view.width(edge.target), bits,
            MPFR_RNDN};
  }

  static Split split(const Wide& x) {
    const auto rounded = x.to<double>();
    return {rounded, (x - rounded).to<double>()};
  }

  Split split(const Edge& edge) {
    if (is_sum(edge.target)) return split(chance_of(edge));
    Split& known = known_[edge.chance];
    if (known.rounded == 0) known = split(chance_of(edge));
    return known;
  }

  Context<Doubles>& context_;
  System<Doubles>& system_;
  Table<Split> known_;  // by constant
};

}  // namespace probdp::detail
