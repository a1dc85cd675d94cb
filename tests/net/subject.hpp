// The library's answers about one model, with the types of the model and of the numbers erased. So
// the checks are compiled once, and each form of model adds only its calls.
#pragma once

#include <probdp/probdp.hpp>

#include "models.hpp"

namespace net {

using detail::Wide;

enum class Type : std::uint8_t { real, extended, big_float, rational, modular };
using Prime = Modular<1'000'000'000'000'000'003>;

struct Residue {
  std::uint64_t value;
  std::uint64_t prime;
  bool operator==(const Residue&) const = default;
};

using Figure = std::variant<Wide, Rational, Residue>;
using Figures = std::vector<std::pair<std::int64_t, Figure>>;

template <class T>
Figure figure_of(const T& x) {
  if constexpr (std::same_as<T, Prime>) {
    return Residue{x.residue(), detail::prime_of<Prime>};
  } else if constexpr (std::same_as<T, Rational>) {
    return x;
  } else {
    return detail::to_wide(x);
  }
}

struct Reading {
  int infinite = 0;
  Figure value = {};
  Wide lower = {};
  Wide upper = {};
  Wide dropped = {};
  bool tight = true;
  std::string method = {};

  bool is_floating() const { return std::holds_alternative<Wide>(value); }
};

template <class T>
Reading reading_of(const Result<T>& result) {
  Reading reading{
      .infinite = result.infinite(), .tight = result.tight(), .method = result.method()};
  if constexpr (detail::FloatingNumber<T>) {
    reading.value = figure_of(result.value());
    reading.lower = detail::to_wide(result.lower());
    reading.upper = detail::to_wide(result.upper());
    reading.dropped = detail::to_wide(result.dropped());
  } else {
    reading.value = figure_of(result.infinite() == 0 ? result.value() : T());
  }
  return reading;
}

/// A number for each state, and whatever else the result has.
struct TableView {
  Reading whole = {};
  std::function<Reading(int state, int step)> entry = nullptr;
  std::function<Figure(int state, int step)> bare = nullptr;
  std::function<Figures()> list = nullptr;
  std::function<int(int state, int step)> action = nullptr;
  std::function<std::map<int, int>()> policy = nullptr;
  std::function<Figure()> unfinished = nullptr;
  std::function<Reading(int state, int action, int step)> action_value = nullptr;
  std::function<Reading(int state, int step)> course = nullptr;
};

struct DistributionView {
  std::function<Reading(std::int64_t)> chance;
  std::function<Reading(std::int64_t)> at_most;
  std::function<Reading(std::int64_t)> at_least;
  std::function<std::optional<std::int64_t>(const Rational&)> quantile;
  Reading rest;
  Figures list;
};

template <class State, class T>
Figures figures_of(const Grid& grid, const std::vector<std::pair<State, T>>& listed) {
  Figures all;
  for (const auto& [state, x] : listed) all.emplace_back(number_of(grid, state), figure_of(x));
  return all;
}

template <class State, class T>
TableView view_of(const Grid& grid, const PullResult<State, T>& result) {
  return {reading_of(result),
          [=](int s, int step) { return reading_of(result.entry(state_of<State>(grid, s), step)); },
          [=](int s, int step) { return figure_of(result.at(state_of<State>(grid, s), step)); },
          [=] { return figures_of(grid, result.values()); }};
}

template <class State, class T>
TableView view_of(const Grid& grid, const ChoiceResult<State, int, T>& result) {
  TableView view = view_of(grid, static_cast<const PullResult<State, T>&>(result));
  view.action = [=](int s, int step) { return result.action(state_of<State>(grid, s), step); };
  view.policy = [=] {
    std::map<int, int> all;
    for (const auto& [state, action] : result.policy()) all[number_of(grid, state)] = action;
    return all;
  };
  // Compiling this call changes the solves of such states, so the others go without.
  if constexpr (axes_of<State> > 1) {
    view.action_value = [=](int s, int action, int step) {
      return reading_of(result.action_value(state_of<State>(grid, s), action, step));
    };
  }
  return view;
}

template <class State, class T>
TableView view_of(const Grid& grid, const PushResult<State, T>& result) {
  return {
      .whole = reading_of(result),
      .entry = [=](int s,
                   int /*step*/) { return reading_of(result.entry(state_of<State>(grid, s))); },
      .bare = [=](int s,
                  int /*step*/) { return figure_of(result.chance(state_of<State>(grid, s))); },
      .list = [=] { return figures_of(grid, result.distribution()); },
      .unfinished = [=] { return figure_of(result.unfinished()); },
      .course = [=](int s,
                    int step) { return reading_of(result.entry(state_of<State>(grid, s), step)); }};
}

template <class State, class T>
TableView view_of(const Grid& grid, const StateTable<State, T>& table) {
  return {
      .entry = [=](int s,
                   int /*step*/) { return reading_of(table.entry(state_of<State>(grid, s))); },
      .bare = [=](int s, int /*step*/) { return figure_of(table.at(state_of<State>(grid, s))); },
      .list = [=] { return figures_of(grid, table.values()); }};
}

template <class T>
DistributionView view_of(const Distribution<std::int64_t, T>& all) {
  DistributionView view{[=](std::int64_t k) { return reading_of(all.chance(k)); },
                        [=](std::int64_t k) { return reading_of(all.at_most(k)); },
                        [=](std::int64_t k) { return reading_of(all.at_least(k)); },
                        nullptr,
                        reading_of(all.rest()),
                        {}};
  if constexpr (!std::same_as<T, Prime>)
    view.quantile = [=](const Rational& q) { return all.quantile(q); };
  for (const auto& [value, chance] : all) view.list.emplace_back(value, figure_of(chance));
  return view;
}

enum class TableQuestion : std::uint8_t { pull, push, visits, long_run };
enum class ValueQuestion : std::uint8_t { paths, variance, count };
enum class LawQuestion : std::uint8_t { ends, time, total };
using Path = std::optional<List<int>>;

/// What `LawQuestion::ends` asks of the state where a run stops.
inline std::int64_t group_of(int state) { return state / 2; }

/// With choices, only pull, paths and the searches may be asked.
class Subject {
 public:
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  virtual TableView table(TableQuestion question, Type type, const Options& options) const = 0;
  virtual Reading value(ValueQuestion question, Type type, const Options& options) const = 0;
  virtual DistributionView law(LawQuestion question, Type type, const Options& options) const = 0;
  virtual Path path(bool shortest, const Options& options) const = 0;
  virtual std::map<int, std::int64_t> distances(const Options& options) const = 0;
  virtual ModelCheck check(const Options& options) const = 0;
  virtual detail::AnyModel for_command() const = 0;
  /// Of a state of a source that that made.
  virtual int number_at(const detail::Source& source, detail::Node node) const = 0;
};

auto in_type(Type type, auto ask) {
  switch (type) {
    case Type::real: return ask(0.0);
    case Type::extended: return ask(0.0L);
    case Type::big_float: return ask(BigFloat<30>());
    case Type::rational: return ask(Rational());
    default: return ask(Prime());
  }
}

template <class M>
class SubjectOf final : public Subject {
 public:
  SubjectOf(M model, const Grid& grid) : model_(std::move(model)), grid_(grid) {}

  TableView table(TableQuestion question, Type type, const Options& options) const override {
    return in_type(type, [&]<class T>(const T& /*zero*/) {
      if constexpr (is_chain) {
        if (question == TableQuestion::push) return view_of(grid_, push<T>(model_, options));
        if (question == TableQuestion::visits)
          return view_of(grid_, expected_visits<T>(model_, options));
        if (question == TableQuestion::long_run)
          return view_of(grid_, stationary<T>(model_, options));
      }
      return view_of(grid_, pull<T>(model_, options));
    });
  }

  Reading value(ValueQuestion question, Type type, const Options& options) const override {
    return in_type(type, [&]<class T>(const T& /*zero*/) {
      if constexpr (is_chain) {
        if (question == ValueQuestion::variance) return reading_of(variance<T>(model_, options));
        if constexpr (!detail::FloatingNumber<T>) {
          if (question == ValueQuestion::count) return reading_of(count_paths<T>(model_, options));
        }
      }
      return reading_of(paths<T>(model_, options));
    });
  }

  DistributionView law(LawQuestion question, Type type, const Options& options) const override {
    if constexpr (is_chain) {
      const auto group = [grid = grid_](const State& s) { return group_of(number_of(grid, s)); };
      return in_type(type, [&]<class T>(const T& /*zero*/) {
        if (question == LawQuestion::ends)
          return view_of(distribution_of<T>(model_, group, options));
        return view_of(question == LawQuestion::time ? stopping_time<T>(model_, options)
                                                     : total_reward<T>(model_, options));
      });
    }
    throw std::logic_error("a distribution was asked of a model with choices");
  }

  Path path(bool shortest, const Options& options) const override {
    const auto found = shortest ? shortest_path(model_, options) : find_path(model_, options);
    if (!found) return std::nullopt;
    List<int> states;
    for (const State& state : *found) states.push_back(number_of(grid_, state));
    return states;
  }

  std::map<int, std::int64_t> distances(const Options& options) const override {
    std::map<int, std::int64_t> all;
    for (const auto& [state, steps] : probdp::distances(model_, options))
      all[number_of(grid_, state)] = steps;
    return all;
  }

  ModelCheck check(const Options& options) const override { return check_model(model_, options); }

  detail::AnyModel for_command() const override {
    return detail::any_model(std::make_shared<const M>(model_));
  }

  int number_at(const detail::Source& source, detail::Node node) const override {
    const auto& own = static_cast<const detail::ModelSource<M>&>(source);
    return number_of(grid_, own.store()->state(node));
  }

 private:
  using State = typename M::State;
  static constexpr bool is_chain = !detail::HasAction<M>;

  M model_;
  Grid grid_;
};

/// One type of model.
struct Variant {
  Form form;
  std::size_t axes;
  /// Its choices are fixed through with_policy, by `fixed_action`.
  bool follows_policy;
  std::unique_ptr<Subject> (*make)(const std::shared_ptr<const Tables>&);
};

inline int fixed_action(const Tables& tables, int state) {
  return state % tables.rows[0][state].count();
}

template <class State, Form Has>
Variant variant() {
  return {Has, axes_of<State>, false,
          [](const std::shared_ptr<const Tables>& tables) -> std::unique_ptr<Subject> {
            auto model = model_of<State, Has>(tables);
            return std::make_unique<SubjectOf<decltype(model)>>(std::move(model), tables->grid);
          }};
}

template <class State, Form Has>
Variant variant_with_policy() {
  return {Has, axes_of<State>, true,
          [](const std::shared_ptr<const Tables>& tables) -> std::unique_ptr<Subject> {
            auto model = with_policy(ModelOf<State, Has>(tables), [tables](const State& s) {
              return fixed_action(*tables, number_of(tables->grid, s));
            });
            return std::make_unique<SubjectOf<decltype(model)>>(std::move(model), tables->grid);
          }};
}

/// In separate files, so that they compile side by side.
std::vector<Variant> chains();
std::vector<Variant> decision_processes();
std::vector<Variant> outlooks();
std::vector<Variant> optimised();

}  // namespace net
