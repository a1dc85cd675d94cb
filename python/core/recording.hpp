// What a model said to `next`. A solve reads a row several times, and Python need say it only once.
#pragma once

#include <unordered_map>

#include "numbers.hpp"
#include "states.hpp"

namespace probdp::python {

/// A chance, a payoff or a reward.
struct Amount {
  static constexpr std::int64_t is_double = 0;
  static constexpr std::int64_t is_pooled = -1;

  std::int64_t top = 0;     // a numerator, the bits of a double, or a place in the pool
  std::int64_t bottom = 1;  // a denominator, or one of the two above
};

struct Call {
  enum class Kind : std::uint8_t {
    edge,
    rest,
    range,   // its target is a place among the ranges
    reward,  // of the edge or the rest before it
    end,     // of a row, with its own reward
  };

  Kind kind;
  Node target;
  Amount amount;
};

/// All but the `const` members need the lock.
class Recording {
 public:
  explicit Recording(nb::handle cells) : states(cells) {}

  States states;
  std::vector<Call> calls;
  std::vector<Range> ranges;
  bool has_edge_rewards = false;

  /// `what` names the number in an error.
  Amount amount_of(nb::handle x, const char* what);

  /// Calls `take` with it as a Ratio or a Given.
  auto with_number(Amount x, auto take) const {
    if (x.bottom > 0) return take(Ratio(x.top, x.bottom));
    if (x.bottom == Amount::is_double) return take(Given(std::bit_cast<double>(x.top)));
    return take(pool_[static_cast<std::size_t>(x.top)]);
  }

  /// Keeps the states.
  void forget_calls();
  std::size_t bytes() const;

 private:
  Amount pooled(nb::handle x, const char* what);

  std::vector<Given> pool_;
  std::size_t pool_bytes_ = 0;
  /// Text and long fractions are slow to read, and mostly the same few objects. Each is held, so
  /// that no other gets its address.
  std::unordered_map<PyObject*, std::pair<nb::object, Amount>> known_;
};

/// The `next` of a Python model.
class Next {
 public:
  /// Calls `function(arguments..., next)`, and records what it says. `next` is a Next, and `from`
  /// the state whose row it is, or None.
  static void record(nb::handle next, Recording& recording, nb::handle from, nb::handle function,
                     std::initializer_list<nb::handle> arguments);

  // In these, an argument that is left out is not valid.
  void edge(nb::handle state, nb::handle chance, nb::handle reward);
  void otherwise(nb::handle state, nb::handle reward);
  void uniform(nb::handle first, nb::handle last, nb::handle total);
  void draw(nb::handle table, nb::handle to_state);

 private:
  Recording& recording() const;
  void add(Call call, nb::handle reward);

  Recording* recording_ = nullptr;
  nb::handle from_;
};

void bind_next(nb::module_& module);

}  // namespace probdp::python
