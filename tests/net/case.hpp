// One seed's model, options and thresholds.
#pragma once

#include "flow_oracle.hpp"
#include "generate.hpp"
#include "given_oracle.hpp"
#include "subject.hpp"

namespace net {

/// Each threshold is as shipped, or so low that a small model passes it.
inline detail::Tuning random_tuning(Random& random) {
  detail::Tuning tuning;
  if (random.one_in(6)) return tuning;
  const auto vary = [&]<class T>(T& setting,
                                 std::initializer_list<std::type_identity_t<T>> others) {
    if (!random.one_in(3)) setting = random.one_of(others);
  };
  vary(tuning.widest_listed_range, {1, 2, 99});
  vary(tuning.least_swept_cells, {0});
  for (const auto method : {detail::Method::pull_sweep, detail::Method::push_sweep})
    tuning.barred[detail::underlying(method)] = random.one_in(5);
  vary(tuning.sampled_states, {2});
  vary(tuning.marking_batch, {1, 3});
  vary(tuning.least_remembered_component, {1});
  vary(tuning.most_held_edges, {0, 6});
  vary(tuning.least_waited_targets, {1});
  vary(tuning.most_choosing_block, {2});
  vary(tuning.most_kept_bytes, {0, 300});
  vary(tuning.least_iterated_component, {0});
  vary(tuning.few_roundings, {detail::Roundings(0)});
  vary(tuning.least_stored_steps, {1});
  vary(tuning.least_banded_push_steps, {1});
  vary(tuning.most_banded_cells, {16, 1000});
  vary(tuning.most_bands, {2, 99});
  vary(tuning.least_banded_residue_edges, {0});

  vary(tuning.spare_states, {0});
  vary(tuning.most_constants, {4});
  vary(tuning.whole_table_work, {0});
  vary(tuning.small_grid, {8, 1000});
  vary(tuning.least_slab, {1});
  vary(tuning.cached_chunks, {12, 20});
  vary(tuning.widest_vector_bytes, {16, 32, 64});
  vary(tuning.realigns_loads, {false, true});
  vary(tuning.most_leaping_states, {8, 40});
  vary(tuning.leap_cost, {0, 1e9});
  vary(tuning.least_iterated_states, {0});
  vary(tuning.large_component, {1});
  vary(tuning.elimination_effort, {0});
  vary(tuning.dense_share, {0.5, 2});
  vary(tuning.most_factor_work, {0, 1});
  vary(tuning.large_system, {3});
  vary(tuning.most_coarsest_nodes, {0, 2});
  vary(tuning.component_share, {0, 1e-5});
  vary(tuning.least_refined_component, {0});
  vary(tuning.least_packed_work, {0});
  vary(tuning.most_simulated_bytes, {0});
  vary(tuning.broad_system, {1, 3});
  vary(tuning.tiny_system, {0, 99});
  vary(tuning.first_frontier, {1, 2, 4});
  vary(tuning.first_cut, {1, 4});
  vary(tuning.modular_policy_work, {0});
  vary(tuning.most_listed_policy_states, {0, 1000});
  tuning.listed_policy_work = std::numeric_limits<double>::infinity();
  if (random.one_in(9)) tuning.followed_policy_work = 0;
  return tuning;
}

class Case {
 public:
  Case(Random& random, const Variant& variant)
      : recipe(random_recipe(random, variant.form, variant.axes)) {
    // Enough chunks for two threads.
    is_large = variant.form.moves && variant.form.box && recipe.layout == Layout::shifted &&
               random.one_in(40);
    if (is_large) recipe.size = std::array{9000, 120, 24}.at(variant.axes - 1);
    const auto tables = std::make_shared<Tables>(random_tables(random, recipe));
    Process process(*tables);
    if (variant.follows_policy)
      process = process.following([&](int s, int /*step*/) { return fixed_action(*tables, s); });
    options.every_state = variant.form.box && !is_large && random.one_in(6);
    if (options.every_state) process.also_solved = states_in_box(tables->grid);
    tables->may_expand = process.reachable();
    has_choices = variant.form.choices && !variant.follows_policy;

    options.must_stop = random.one_in(3);
    options.threads = is_large ? 3 : 1;
    options.tolerance = random.one_of({1e-9, 1e-9, 1e-9, 1e-4, 1e-14});
    const std::optional<int> steps = draw_steps(random, process);
    if (variant.form.given) {
      const std::optional<Process> given = conditioned(process, tables->event, steps);
      is_impossible = !given;
      process = given.value_or(process);
    }
    truth.emplace(std::move(process), steps, options.must_stop);
    if (truth->refusals().empty() && variant.form.shortcuts && !steps)
      draw_shortcuts(random, *tables);
    const bool may_truncate = !variant.form.given && !options.every_state;
    if (truth->refusals().empty() && may_truncate && random.one_in(5)) draw_truncation(random);
    subject = variant.make(tables);
    shortcuts = tables->shortcuts;
  }

  Recipe recipe;
  bool is_large = false;
  bool has_choices = false;
  bool is_impossible = false;  // what is given
  Options options;
  /// The same with `negligible` set, in some cases.
  std::optional<Options> truncating;
  List<std::optional<Bounds>> shortcuts;
  std::optional<ValueOracle> truth;
  std::unique_ptr<Subject> subject;

  const Process& process() const { return truth->process(); }
  /// Whether some of its numbers have only bounds, so that no answer need be tight.
  bool is_blurred() const { return recipe.proven || recipe.form.proven; }

 private:
  static List<int> states_in_box(const Grid& grid) {
    List<int> states;
    for (int s = 0; s < grid.size(); ++s) {
      if (Box<Cell>{grid.box_first, grid.box_last}.contains(grid.cell(s))) states.push_back(s);
    }
    return states;
  }

  /// Returns the steps that the oracle takes. With no loop, more than there are states change
  /// nothing.
  std::optional<int> draw_steps(Random& random, const Process& process) {
    if (!recipe.form.timed && !is_large && random.one_in(2)) return std::nullopt;
    const bool leads_onward = !recipe.self_loops && !is_large && recipe.layout != Layout::ladder;
    // The dust that an otherwise() gets can still close a loop.
    if (leads_onward && !random.one_in(3) && !process.has_loop()) {
      int live = 0;
      for (int s = 0; s < process.size(); ++s) live += process.absorbing(s) ? 0 : 1;
      options.steps =
          live + random.one_of<std::int64_t>({50, 10'000'000, 1'000'000'000'000'000'000});
      return live + 1;
    }
    int steps = random.one_in(40) ? random.between(64, 70) : random.between(0, 12);
    if (recipe.layout == Layout::ladder) steps = recipe.size + random.between(-2, 4);
    if (is_large) steps = random.between(1, 3);
    options.steps = steps;
    options.keep_steps = random.one_in(3);
    return steps;
  }

  void draw_shortcuts(Random& random, Tables& tables) const {
    for (int s = 0; s < process().size(); ++s) {
      const Worth& worth = truth->values()[s];
      if (!worth.is_finite() || !tables.may_expand[s] || !random.one_in(3)) continue;
      const auto margin = random.one_of<Rational>({0, abs(worth.finite) / 1'000'000'000'000, 1});
      tables.shortcuts[s] =
          Bounds{worth.finite - margin * random.between(0, 2), worth.finite + margin};
    }
  }

  /// A lone start is never left out, so its value need not lie in the range.
  void draw_truncation(Random& random) {
    truncating = options;
    truncating->negligible = random.one_of({0.4, 1e-2, 1e-12});
    if (!options.steps && random.one_in(3))
      truncating->max_states = random.one_of<std::uint64_t>({8, 16, 32});
    if (random.one_in(5)) return;
    const List<bool> reachable = process().reachable();
    const List<Outcome>& starts = process().starts.outcomes;
    std::vector<Rational> values;
    for (int step = 0; step <= truth->steps().value_or(0); ++step) {
      for (int s = 0; s < process().size(); ++s) {
        const Worth& worth = truth->values(step)[s];
        if (reachable[s] && worth.is_finite()) values.push_back(worth.finite);
        if (reachable[s] && !worth.is_finite() && (starts.size() > 1 || s != starts[0].to)) return;
      }
    }
    if (!values.empty())
      truncating->value_range = Bounds{std::ranges::min(values), std::ranges::max(values)};
  }
};

inline std::ostream& operator<<(std::ostream& out, const Choice& choice) {
  for (const auto& [to, chance, reward] : choice.outcomes)
    out << "  " << to << " by " << detail::brief(chance) << " for " << reward;
  return out << '\n';
}

inline std::ostream& operator<<(std::ostream& out, const Case& subject) {
  const Process& process = subject.process();
  out << "steps " << subject.options.steps.value_or(-1) << ", must_stop "
      << subject.options.must_stop << ", tolerance " << subject.options.tolerance << ", negligible "
      << (subject.truncating ? subject.truncating->negligible : 0) << ", discount "
      << process.discount << ", every_state " << subject.options.every_state << ", given "
      << subject.recipe.form.given << ", blurred " << subject.is_blurred()
      << "\nstarts:" << process.starts;
  const List<bool> reachable = process.reachable();
  for (int s = 0; s < process.size(); ++s) {
    if (!reachable[s]) continue;
    out << "state " << s << (process.maximizes(s) ? " maximises" : " minimises") << ", pays "
        << process.payoffs[s] << '\n';
    if (const auto& bounds = subject.shortcuts[s]) {
      out << "  bounds " << detail::brief(bounds->lower) << " to " << detail::brief(bounds->upper)
          << '\n';
    }
    for (const auto& phase : process.choices) {
      for (const Choice& choice : phase[s]) out << choice;
    }
  }
  return out;
}

}  // namespace net
