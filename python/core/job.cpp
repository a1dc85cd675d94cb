#include "job.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <map>

#include "columns.hpp"
#include "probdp/engine/routes.hpp"
#include "probdp/engine/simulate.hpp"
#include "probdp/file/save.hpp"
#include "python_source.hpp"

namespace probdp::python {
namespace {

struct PythonModel {
  Held trait;
  Held grid;
  bool remembers;
};

AnyModel python_model(nb::object trait, nb::object grid, bool remembers) {
  return {std::make_shared<const PythonModel>(
              PythonModel{Held(std::move(trait)), Held(std::move(grid)), remembers}),
          [](const std::shared_ptr<const void>& erased, const Options& /*options*/,
             bool /*discounts*/) -> std::shared_ptr<Source> {
            const auto& model = *static_cast<const PythonModel*>(erased.get());
            return std::make_shared<PythonSource>(model.trait.get(), model.grid.get(),
                                                  model.remembers);
          }};
}

const PythonSource* if_python(const Source& source) {
  return dynamic_cast<const PythonSource*>(&source);
}

Shared<Solution> solve_question(Problem problem, const std::string& question, long digits) {
  static const std::map<std::string, std::pair<Engine, Goal>> known{
      {"pull", {Engine::pull, Goal::value}},
      {"push", {Engine::push, Goal::value}},
      {"paths", {Engine::paths, Goal::value}},
      {"variance", {Engine::pull, Goal::variance}},
      {"stops", {Engine::push, Goal::stops}},
      {"visits", {Engine::push, Goal::visits}},
      {"long run", {Engine::push, Goal::long_run}},
      {"passage times", {Engine::push, Goal::passage_times}}};
  if (question == "count") return solve_count(problem, problem.arithmetic);
  std::tie(problem.engine, problem.goal) = known.at(question);
  const bool is_one_number = problem.goal == Goal::value || problem.goal == Goal::variance;
  problem.whole_table = !is_one_number || (question == "pull" && problem.solves_every_state());
  problem.refines_cancelled_entries = digits != 0;
  return share<Solution>(digits != 0 && is_one_number ? solve_for_digits(problem) : solve(problem));
}

/// The fields of the package's Solved.
nb::dict solve_job(const Job& job, const std::string& question, bool weighs_actions,
                   nb::handle watch) {
  Problem problem = job.problem();
  problem.weighs_actions = weighs_actions;
  const Format format = job.format();
  const Shared<Solution> solution =
      unlocked(watch, [&] { return solve_question(problem, question, format.digits); });
  nb::list columns;
  for (std::size_t i = 0; i < solution->columns.size(); ++i)
    columns.append(SolvedColumn(solution, i, format));

  nb::dict all;
  const bool has_value = question == "count" || may_have_value(*problem.source);
  all["numbers"] = has_value ? nb::object(format.numbers(solution->value)) : nb::none();
  all["tight"] = solution->tight;
  all["method"] = solution->method;
  all["state_count"] = solution->states;
  all["dropped"] = problem.is_floating() ? to_number<double>(solution->dropped, MPFR_RNDU) : 0.0;
  all["columns"] = columns;
  all["steps"] = solution->steps;
  all["keeps_steps"] = question == "pull" ? solution->kept_steps : solution->has_course;
  all["is_cut_short"] = solution->cut_short;
  all["has_frontier"] = solution->has_frontier;
  const bool has_unfinished = question == "push" || question == "stops";
  const Answer unfinished =
      has_unfinished ? bounded(*solution, solution->unfinished) : zero_in(format.kind);
  all["unfinished"] = SolvedColumn(solution, 0, format).entry_of(unfinished);
  all["sink"] = problem.source->shape().sink();
  const PythonSource* source = if_python(*problem.source);
  all["states"] = source != nullptr ? nb::object(source->states()) : nb::none();
  all["offers"] = source != nullptr ? nb::object(source->offers()) : nb::none();
  return all;
}

nb::object route_of(const Job& job, bool shortest, nb::handle watch) {
  const Problem problem = job.problem();
  const Route route = unlocked(watch, [&] { return find_route(problem, shortest); });
  if (!route.path) return nb::none();
  nb::list keys;
  for (const Node node : *route.path) keys.append(key_of(*problem.source, node));
  return keys;
}

nb::dict distances_of(const Job& job, nb::handle watch) {
  const Problem problem = job.problem();
  nb::dict all;
  for (const auto& [node, steps] : unlocked(watch, [&] { return node_distances(problem); }))
    all[key_of(*problem.source, node)] = steps;
  return all;
}

nb::tuple simulate_job(const Job& job, std::uint64_t seed, std::uint64_t runs, nb::handle watch) {
  const Problem problem = job.problem();
  const Simulation run = unlocked(watch, [&] { return simulate_problem(problem, {seed, runs}); });
  require_value(may_have_value(*problem.source));
  return nb::make_tuple(run.value, run.low, run.high, run.confidence, run.runs);
}

nb::list save_job(const Job& job, const nb::bytes& path, nb::handle watch) {
  const Problem problem = job.problem();
  const std::string name(path.c_str(), path.size());
  nb::list notes;
  for (const std::string& note : unlocked(watch, [&] { return save_problem(problem, name); }))
    notes.append(note);
  return notes;
}

Options read_options(nb::handle settings) {
  const auto read = [&]<class T>(T& into, const char* name) {
    into = nb::cast<T>(settings.attr(name));
  };
  Options options{.progress = Solving::beat};
  read(options.steps, "steps");
  read(options.must_stop, "must_stop");
  read(options.tolerance, "tolerance");
  read(options.threads, "threads");
  read(options.max_states, "max_states");
  read(options.max_bytes, "max_bytes");
  read(options.keep_steps, "keep_steps");
  read(options.negligible, "negligible");
  read(options.every_state, "every_state");
  if (const nb::object range = settings.attr("value_range"); !range.is_none())
    options.value_range = Bounds{rational_of(range[0]), rational_of(range[1])};
  return options;
}

}  // namespace

std::pair<Problem, Format> read_settings(nb::handle settings) {
  Problem problem = pose(nullptr, read_options(settings), Engine::pull, arithmetic_of<double>());
  const auto digits = nb::cast<std::optional<long>>(settings.attr("digits"));
  if (digits) problem = to_digits(problem, *digits);
  if (is_true(settings.attr("exact"))) problem.arithmetic = arithmetic_of<Rational>();
  if (const auto prime = nb::cast<std::optional<std::uint64_t>>(settings.attr("mod"))) {
    if (!is_prime(*prime)) {
      throw Error("mod is " + std::to_string(*prime) +
                  ", which is not prime; give a prime, such as 998244353 or 10**9 + 7");
    }
    problem.arithmetic = {.kind = Arithmetic::Kind::modular, .prime = *prime};
  }
  const Format format{problem.arithmetic.kind, digits.value_or(0)};
  return {std::move(problem), format};
}

Job::Job(AnyModel model, nb::handle settings, nb::handle discount, nb::handle event)
    : model_(std::move(model)) {
  std::tie(problem_, format_) = read_settings(settings);
  if (const Rational factor = rational_of(discount); factor != 1) model_.discount = factor;
  if (event.is_none()) return;
  model_.event = [test = Held(nb::borrow(event))](const Source& source, Node node) {
    const InPython lock;
    return is_true(test.get()(key_of(source, node)));
  };
}

nb::object key_of(const Source& source, Node node) {
  if (const PythonSource* own = if_python(source)) return nb::borrow(own->state(node));
  return nb::int_(source.position(node)[0]);
}

bool may_have_value(const Source& source) {
  const PythonSource* own = if_python(source);
  return own == nullptr || own->has_value();
}

void bind_jobs(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<AnyModel>(module, "Model").def_static("of_trait", python_model, any, any, nb::arg());
  nb::class_<Job>(module, "Job")
      .def(nb::init<AnyModel, nb::handle, nb::handle, nb::handle>(), nb::arg(), any, any, any)
      .def("solve", solve_job, nb::arg(), nb::arg(), any)
      .def("route", route_of, nb::arg(), any)
      .def("distances", distances_of, any)
      .def("simulate", simulate_job, nb::arg(), nb::arg(), any)
      .def("save", save_job, nb::arg(), any);
}

}  // namespace probdp::python
