#pragma once

#include "probdp/model/coordinates.hpp"
#include "probdp/model/outcomes.hpp"

namespace probdp::detail {

struct NoReward {};

/// A call to `next` that is wrong in more than the type of a number.
enum class Misuse : std::uint8_t { state, uniform, draw_table, draw_function };

/// A model's code is compiled for several sinks. This depends on none, so it reports only once.
template <class State, Misuse Found>
consteval void report_misuse() {
  static_assert(Found != Misuse::state,
                "probdp: the first argument must be a State, as in next(state, chance) and "
                "next.otherwise(state)");
  static_assert(Found != Misuse::uniform,
                "probdp: next.uniform needs a State made of integers, such as int or Point<N>. "
                "Call next(state, Ratio{1, count}) for each state instead");
  static_assert(Found != Misuse::draw_table,
                "probdp: next.draw takes a table of outcomes and then a function, as in "
                "next.draw(probdp::dice(2, 6), [&](int roll) { return state + roll; })");
  static_assert(Found != Misuse::draw_function,
                "probdp: next.draw needs a function from the outcome to a State. An outcome is an "
                "int, and one of rolls() a std::vector<int>");
}

template <class T, class Wanted>
concept NotA = !std::convertible_to<T, const Wanted&>;

/// A bare integer is more likely meant as a number of faces than as a sure outcome.
template <class T>
concept Drawable =
    std::same_as<T, Rolls> || (std::convertible_to<const T&, const Outcomes&> && !std::integral<T>);

/// Can be made from any braced list, so that a call with one has an overload to report it.
struct AnyArgument {
  AnyArgument(const auto&... /*parts*/) {}
};

/// The `next` that a model's `transitions` and `starts` receive. It checks the types of what it is
/// given and passes it to an engine's Sink.
template <class State, class Sink>
class Next {
 public:
  explicit Next(Sink& sink) : sink_(sink) {}
  Next(const Next&) = delete;
  Next& operator=(const Next&) = delete;
  ~Next() = default;

  void operator()(const State& state) const {
    if constexpr (requires { sink_.sure_step(state); }) {
      sink_.sure_step(state);
    } else {
      sink_.edge(state, Ratio(1), NoReward{});
    }
  }

  template <class P>
  void operator()(const State& state, const P& chance) const {
    if constexpr (check_chance<P>()) sink_.edge(state, chance, NoReward{});
  }

  template <class P, class R>
  void operator()(const State& state, const P& chance, const R& reward) const {
    if constexpr (check_chance<P>() && check_reward<R>()) sink_.edge(state, chance, reward);
  }

  void otherwise(const State& state) const { sink_.rest(state, NoReward{}); }

  template <class R>
  void otherwise(const State& state, const R& reward) const {
    if constexpr (check_reward<R>()) sink_.rest(state, reward);
  }

  template <class P = Ratio>
  void uniform(const State& first, const State& last, const P& total = Ratio(1)) const {
    if constexpr (!Lattice<State>) {
      report_misuse<State, Misuse::uniform>();
    } else if constexpr (check_chance<P>()) {
      sink_.range(first, last, total);
    }
  }

  template <Drawable Table = Outcomes, class F>
  void draw(const Table& table, F&& to_state) const {
    const std::conditional_t<std::same_as<Table, Rolls>, Rolls, Outcomes>& listed = table;
    draw_each(listed, to_state);
  }

  // The rest catch wrong calls.

  template <NotA<State> Wrong>
  void operator()(Wrong&& /*state*/, const auto&... /*rest*/) const {
    report_misuse<State, Misuse::state>();
  }
  template <NotA<State> Wrong>
  void otherwise(Wrong&& /*state*/, const auto&... /*rest*/) const {
    report_misuse<State, Misuse::state>();
  }
  template <class Table = AnyArgument, class... Rest>
    requires(!Drawable<Table> || sizeof...(Rest) != 1)
  void draw(const Table& /*table*/, const Rest&... /*rest*/) const {
    report_misuse<State, Misuse::draw_table>();
  }

 private:
  void draw_each(const auto& table, auto& to_state) const {
    if constexpr (requires {
                    { to_state(table.begin()->value) } -> std::convertible_to<State>;
                  }) {
      for (const auto& [value, chance] : table) {
        chance.kind() == Given::Kind::ratio ? (*this)(to_state(value), chance.ratio())
                                            : (*this)(to_state(value), chance);
      }
    } else {
      report_misuse<State, Misuse::draw_function>();
    }
  }

  Sink& sink_;
};

/// Passes everything on to another `next`, less the rewards.
template <class Outer>
struct DropRewards {
  Outer& next;

  void edge(const auto& state, const auto& chance, const auto& /*reward*/) { next(state, chance); }
  void rest(const auto& state, const auto& /*reward*/) { next.otherwise(state); }
  void range(const auto& first, const auto& last, const auto& total) {
    next.uniform(first, last, total);
  }
};

struct IgnoreAll {
  void edge(const auto&... /*all*/) {}
  void rest(const auto&... /*all*/) {}
  void range(const auto&... /*all*/) {}
};

}  // namespace probdp::detail
