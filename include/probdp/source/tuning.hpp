// The sizes at which one method gives way to another, and a record of the methods that ran. Tests
// change the sizes, so that a model small enough for an oracle reaches every method.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "probdp/number/roundings.hpp"

namespace probdp::detail {

/// First those of the table in solve/methods.hpp, and then what they may use.
enum class Method : std::uint8_t {
  paths,
  count,
  passage_times,
  leap,
  stencil,
  bands,
  push_steps,
  pull_steps,
  push_sweep,
  push_search,
  pull_sweep,
  pull_search,
  forgetting_states,
  cut_steps,
  kept_rows,
  packed_rows,
  prefix_sums,
  held_back_targets,
  stored_search,
  swept_component,
  block,
  restart,
  residue_bands,
  analysis,
  certainties,
  field_stencil,
  integer_stencil,
  scaled_stencil,
  vector_stencil,
  folded_stencil,
  flushing_stencil,
  threads,
  vectors_16,
  vectors_32,
  vectors_64,
  realigned_vectors_64,
  squaring,
  recurrence,
  value_iteration,
  iteration_on_costs,
  iteration_on_chosen_rows,
  iteration_with_shifts,
  elimination,
  shared_factors,
  sparse_factors,
  dense_factors,
  multigrid,
  refinement,
  exact_weights,
  parts_of_a_policy,
  lifting,
  policy_iteration,
  wider_floats,
  given,
  discount,
  shortcut,
  dropping_mass,
  frontier,
  policy_by_bounds,
  policy_by_fractions,
  residues_by_fractions,
};

/// In the order of Method.
inline constexpr auto method_names = std::to_array<std::string_view>({
    "every path",
    "counting paths",
    "passage times",
    "a leap",
    "stencil",
    "banded rows",
    "push in two layers",
    "pull in two layers",
    "push by an ordered sweep",
    "push by a search",
    "pull by an ordered sweep",
    "pull by a memoised search",
    "push that forgets states",
    "steps cut to the longest run",
    "rows kept across steps",
    "packed rows",
    "prefix sums",
    "a search that holds back targets",
    "a search of stored rows",
    "a component found by sweeps",
    "a block of a sweep",
    "sweeps for a restart",
    "bands of residues",
    "analysis of a component",
    "chances of 0 and 1 from the graph",
    "stencil in a field",
    "stencil in integers",
    "stencil with scaled cells",
    "stencil in vectors",
    "stencil on one colour",
    "stencil that flushes to zero",
    "several threads",
    "16-byte vectors",
    "32-byte vectors",
    "64-byte vectors",
    "64-byte vectors, realigned",
    "repeated squaring",
    "linear recurrence",
    "value iteration",
    "value iteration, circling at a cost",
    "value iteration on chosen rows",
    "value iteration that shifts all values",
    "elimination",
    "factors of the last component",
    "sparse factors",
    "dense factors",
    "multigrid",
    "a second solve for the residual",
    "weights to twice the precision",
    "a policy solved in parts",
    "p-adic lifting",
    "policy iteration",
    "wider floats",
    "the runs in an event",
    "a sink for the discount",
    "the model's bounds()",
    "dropping mass",
    "a frontier",
    "a policy proven by bounds",
    "a policy proven in fractions",
    "residues through fractions",
});
static_assert(method_names.size() == static_cast<std::size_t>(Method::residues_by_fractions) + 1);

inline std::string_view name_of(Method method) {
  return method_names.at(static_cast<std::size_t>(method));
}

/// No setting changes what is true of a result. Work is in the Monitor's units.
struct Tuning {
  /// Methods of the table that are not to run, which leaves the problem to a later one.
  std::bitset<method_names.size()> barred = {};

  /// A narrow range is cheaper as plain edges than as partial sums.
  std::uint64_t widest_listed_range = 8;

  /// In a smaller box, a search is over before a sweep has found its order.
  std::size_t least_swept_cells = 64;
  /// Discovered states that show whether a sweep can afford to look each up twice.
  std::size_t sampled_states = 128;
  /// States that a marking expands between looks at the limits, and at whether its box is full.
  std::size_t marking_batch = 2048;
  /// A larger block with choices is likely to hold many components.
  std::size_t most_choosing_block = 32;
  /// Once a search holds so many edges, a node at first holds only so many of its targets.
  std::size_t most_held_edges = 1U << 18U;
  std::size_t least_waited_targets = 16;

  /// Keeping rows pays after a few steps, and making bands for a push after more.
  std::int64_t least_stored_steps = 8;
  std::size_t most_kept_bytes = 1U << 28U;
  std::int64_t least_banded_push_steps = 24;
  /// With less work, layers are quick enough, and have a tighter bound for each state.
  double least_packed_work = 1e6;
  /// Bands are a cache. Beyond this size, push holds its two layers and no more.
  std::size_t most_banded_cells = 1U << 20U;
  std::size_t most_bands = 32;
  /// A step of residues reduces a whole chunk, which costs as much as so many edges in layers.
  double least_banded_residue_edges = 128;

  /// What a push may keep of earlier steps.
  std::size_t spare_states = 4096;
  std::size_t most_constants = 1U << 18U;
  /// What a simulation may keep of the states and rows that it has met.
  std::size_t most_simulated_bytes = 1U << 25U;
  /// Work that is cheap enough to solve every state for every step.
  double whole_table_work = 1e6;

  /// Cells of a stencil that are cheap however few are reached.
  double small_grid = 1 << 16;
  /// Chunks that pay for a thread, and that fit a typical level-2 cache.
  std::int64_t least_slab = 64;
  std::size_t cached_chunks = 224;
  int widest_vector_bytes = 64;
  /// Whether the widest kernel shuffles aligned loads. Unset goes by the processor's maker.
  std::optional<bool> realigns_loads = std::nullopt;

  /// A leap needs more steps than this, and then may have so many states: all lie within the limit.
  /// With far more steps it may have more.
  std::uint64_t most_leaping_states = 4000;
  /// Scales the estimated work of a leap.
  double leap_cost = 1;

  /// On a smaller model or component, elimination is as quick as value iteration and keeps more
  /// digits.
  std::uint64_t least_iterated_states = 2000;
  std::size_t least_iterated_component = 16;
  /// Of value iteration, that cost as much as policy iteration does where that is slow.
  int rounds_against_slow_policies = 2048;
  /// An elimination with fewer is tight enough by their count, and needs no residual.
  Roundings few_roundings{1000};
  /// A smaller component is factored as quickly as it is compared with the last.
  std::size_t least_remembered_component = 8;
  /// A larger component is swept both ways, and mostly under its best rows alone.
  std::size_t large_component = 4096;
  /// Scales the work that elimination may take before Eigen's solvers are preferred.
  double elimination_effort = 1;
  /// A system is dense if it has this share of all the entries that it could have.
  double dense_share = 0.125;
  /// Multigrid takes a system that is larger, or whose factors cost more than this for each entry.
  std::size_t large_system = 20'000;
  double most_factor_work = 2000;
  /// It goes down to a level of so few nodes.
  std::size_t most_coarsest_nodes = 128;
  /// Factors fill in where a search by breadth finds a level of so many nodes.
  std::size_t broad_system = 3000;
  /// Putting more in order for factoring takes too long to go without a chance to cancel.
  std::size_t most_entries_ordered_at_once = 100'000;
  /// Of the tolerance, that one component may use up before its residual is solved for again.
  double component_share = 1.0 / 16;
  /// In a smaller component, it is as quick to solve again in a wider type.
  std::size_t least_refined_component = 64;
  /// Too few nodes for fractions to swell, so lifting would not pay.
  std::size_t tiny_system = 3;

  /// States that show how full a box is which cannot be held, and the steps of a run across it.
  std::uint64_t forecast_states = 200'000;

  /// The first guesses of what is enough, which then double.
  std::uint64_t first_frontier = 32;
  std::int64_t first_cut = 64;

  /// Work in fractions to find the policy for residues, before bounds are tried.
  double modular_policy_work = 3e6;
  /// Work to settle what bounds leave in doubt: about a second for a policy that is to be followed,
  /// and a twentieth of that on a small model for one that is only listed.
  double followed_policy_work = 3e7;
  double listed_policy_work = 2e6;
  std::uint64_t most_listed_policy_states = 1000;
};

/// Not to be changed while a solve runs.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is initialised when compiled
inline constinit Tuning tuning;

/// If set, counts the runs of each Method. For one thread that solves.
inline std::array<std::uint64_t, method_names.size()>* method_counts = nullptr;

/// If set, gets each method of the table that was passed over, and why. For one thread that solves.
inline std::vector<std::pair<Method, std::string_view>>* declined_methods = nullptr;

void note_declined(Method method, const char* why);

inline void note_method(Method method) {
  if (method_counts != nullptr) ++(*method_counts)[static_cast<std::size_t>(method)];
}

}  // namespace probdp::detail
