// The sizes at which one method gives way to another, and a record of the methods that ran. Tests
// change the sizes, so that a model small enough for an oracle reaches every method.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace probdp::detail {

enum class Method : std::uint8_t {
  paths,
  count,
  push_steps,
  forgetting_states,
  pull_steps,
  cut_steps,
  ordered_sweep,
  memoised_search,
  direct_search,
  sliding_window,
  flat_layers,
  repeated_rows,
  banded_push,
  banded_pull,
  stored_rows,
  field_stencil,
  integer_stencil,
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
  elimination,
  sparse_factors,
  bicgstab,
  lifting,
  policy_iteration,
  wider_floats,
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
    "push in two layers",
    "push that forgets states",
    "pull in two layers",
    "steps cut to the longest run",
    "ordered sweep",
    "memoised search",
    "direct search",
    "sliding window",
    "flat layers",
    "flat layers, repeated rows",
    "banded push",
    "banded pull",
    "stored rows",
    "stencil in a field",
    "stencil in integers",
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
    "elimination",
    "sparse factors",
    "BiCGSTAB",
    "p-adic lifting",
    "policy iteration",
    "wider floats",
    "the model's bounds()",
    "dropping mass",
    "a frontier",
    "a policy proven by bounds",
    "a policy proven in fractions",
    "residues through fractions",
});
static_assert(method_names.size() == static_cast<std::size_t>(Method::residues_by_fractions) + 1);

/// No setting changes what is true of a result. Work is in the Monitor's units.
struct Tuning {
  /// A narrow range is cheaper as plain edges than as partial sums, or as a sliding window.
  std::uint64_t widest_listed_range = 6;
  std::int64_t least_window = 16;

  /// Reading rows once pays after a few steps, and for push, whose flat loop is quick, after more.
  std::int64_t least_stored_steps = 8;
  std::int64_t least_banded_push_steps = 64;
  /// Bands are a cache. Beyond this size, push holds its two layers and no more.
  std::size_t most_banded_cells = 1U << 20U;
  std::size_t most_bands = 32;
  /// Cells that a flat push may scan in vain, beyond a share of those that hold mass.
  double spare_scans = 1e6;
  /// What a push may keep of earlier steps.
  std::size_t spare_states = 4096;
  std::size_t most_constants = 1U << 18U;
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

  /// A leap also needs more steps than this, so that all its states lie within the limit.
  std::uint64_t most_leaping_states = 4000;
  /// Scales the estimated work of a leap.
  double leap_cost = 1;

  /// On a smaller model, elimination is as quick as value iteration and keeps more digits.
  std::uint64_t least_iterated_states = 2000;
  /// A larger component is sorted, swept both ways, and mostly under its best rows alone.
  std::size_t large_component = 4096;
  /// Scales the work that elimination may take before Eigen's solvers are preferred.
  double elimination_effort = 1;
  /// BiCGSTAB takes a system whose factors cost more than this for each entry, or that is both so
  /// large and so broad.
  double most_factor_work = 3e4;
  std::size_t large_system = 20'000;
  std::size_t broad_system = 3000;
  /// Too few nodes for fractions to swell, so lifting would not pay.
  std::size_t tiny_system = 3;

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
inline Tuning tuning;

/// If set, counts the runs of each Method. For one thread that solves.
inline std::array<std::uint64_t, method_names.size()>* method_counts = nullptr;

inline void note_method(Method method) {
  if (method_counts != nullptr) ++(*method_counts)[static_cast<std::size_t>(method)];
}

}  // namespace probdp::detail
