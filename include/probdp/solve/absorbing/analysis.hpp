// Settles all that the graph of a component decides, before any arithmetic: which nodes are worth
// an infinity, and which can circle among themselves for free and so share one value. What remains
// has a policy that leaves, and any policy that does not is infinitely bad, so policy iteration
// works.
//
// "Good" is the infinity that the player wants, "bad" the other. A chain counts as maximising.
#pragma once

#include "probdp/solve/absorbing/endless.hpp"
#include "probdp/solve/absorbing/fold.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

class Analysis {
 public:
  /// Stands for the row of a free loop that is never left.
  static constexpr Local stay = none - 1;

  /// Node i of the system is member i. `beyond` has the infinities that each row leaves for, or is
  /// empty.
  template <Field F>
  Analysis(Context<F>& context, std::span<const Node> members, const System<F>& system, Sides sides,
           std::vector<Infinities> beyond, Players& players)
      : view_(context.view),
        must_stop_(context.options().must_stop),
        endless_worth_([&context](Signs rewards) { return endless_worth(context, rewards); }),
        members_(members),
        graph_(system),
        facts_(system.facts),
        beyond_(std::move(beyond)),
        sides_(std::move(sides)) {
    beyond_.resize(graph_.row_count());
    for (const Local node : graph_.nodes()) {
      if (chooses(node)) side_ = sides_[node];
    }
    search_.index();
    find_end_components(players, system.rows_that_stay());
    find_safe_rows();
    find_infinities();
  }

  /// About the most that one holds, with its searches.
  static std::size_t bytes_for(const Graph& graph);

  Status status(Local node) const { return statuses_[node]; }
  /// +1 or -1 for a node that maximises or minimises.
  int side(Local node) const { return chooses(node) ? sides_[node] : side_; }
  /// The node that stands for all those of the same free loop.
  Local leader(Local node) const { return free_loops_[node] == none ? node : free_loops_[node]; }
  bool may_stay(Local node) const { return free_loops_[node] != none && !must_stop_; }

  /// Whether a row of a finite node is worth considering: safe, and not confined to its own loop.
  bool useful(Local row) const {
    const auto moves_on = [&](Local to) { return leader(to) != leader(search_.owner(row)); };
    return safe_[row] != 0 &&
           (facts_[row].leaves || std::ranges::any_of(graph_.successors(row), moves_on));
  }

  /// For each leader of finite nodes, a row (or `stay`) such that together they leave for sure.
  const Strategy& way_out() const { return way_out_; }

  /// A row for every node: the first that attains its value, unless that would keep a run in a free
  /// loop that it should leave. `best` marks the useful rows that attain it, and `stays` the
  /// leaders for which staying does.
  Strategy complete(const Flags& best, const Flags& stays) const;

 private:
  bool chooses(Local node) const { return graph_.rows(node).size() > 1; }

  Local first_of(Local node, const Flags& flags) const;

  /// Sets toward_good_ in the end components that are good to stay in, and finds the free loops.
  void find_end_components(Players& players, Flags inside);

  /// The rows that a policy can use and still be sure to avoid the bad infinity.
  void find_safe_rows();

  /// Adds to `chosen` the nodes from which these rows can lead to the good infinity.
  void reach_good(Strategy& chosen, const Flags& usable) const;

  void find_infinities();

  const View& view_;
  bool must_stop_;
  std::function<int(Signs)> endless_worth_;
  std::span<const Node> members_;
  const Graph& graph_;
  std::span<const RowFacts> facts_;
  std::vector<Infinities> beyond_;
  Sides sides_;
  int side_ = 1;
  GraphSearch search_{graph_};

  Strategy toward_good_;
  Flags free_rows_;
  std::vector<Local> free_loops_;
  Flags safe_;
  Strategy way_out_;
  std::vector<Status> statuses_;
};

}  // namespace probdp::detail
