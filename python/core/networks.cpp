// Chains and decision processes, from arrays and from files.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "job.hpp"
#include "network_rows.hpp"
#include "probdp/file/closed_classes.hpp"
#include "probdp/file/explicit/files_beside.hpp"
#include "probdp/file/formats.hpp"
#include "probdp/file/load.hpp"
#include "probdp/file/naming.hpp"

namespace probdp::python {
namespace {

struct SharedNetwork {
  std::shared_ptr<const Network> network;

  const Network* operator->() const { return network.get(); }
};

/// Unicode's normal form C, as the command reads names.
std::string composed(std::string_view text) {
  const InPython lock;
  const nb::str given(text.data(), text.size());
  return text_of(nb::module_::import_("unicodedata").attr("normalize")("NFC", given));
}

/// With `content`, the path only names it. `reading` is the package's Reading.
SharedNetwork read_file(const nb::bytes& path, std::optional<nb::bytes> content, nb::handle reading,
                        bool keeps_rewards) {
  const Query query{.start = text_of(reading.attr("start")),
                    .reward = text_of(reading.attr("reward")),
                    .normalize = is_true(reading.attr("normalize")),
                    .by_columns = is_true(reading.attr("by_columns")),
                    .sequences = is_true(reading.attr("sequences")),
                    .encoding = text_of(reading.attr("encoding"))};
  const std::string name(path.c_str(), path.size());
  if (!content) {
    return {
        unlocked(nb::none(), [&] { return read_network(name, query, {composed, keeps_rewards}); })};
  }
  LineReader file(name, LineReader::Content{{content->c_str(), content->size()}});
  return {unlocked(nb::none(), [&] {
    return read_network(file, files_beside("-", "", as_spelt), query, {as_spelt, keeps_rewards});
  })};
}

/// None if its states go by their numbers.
nb::object names_of(const SharedNetwork& shared) {
  if (shared->names.size() == 0 && shared->variables.names.empty()) return nb::none();
  nb::list names;
  for (Node state = 0; state < shared->size; ++state) names.append(shared->name(state));
  return names;
}

/// The number of the action of each choice of a state.
std::vector<Node> actions_of(const SharedNetwork& shared, Node state) {
  std::vector<Node> actions;
  shared->for_each_choice(state, [&](auto c) { actions.push_back(shared->choices[c].action); });
  return actions;
}

std::vector<std::string> action_names(const SharedNetwork& shared) {
  std::vector<std::string> names;
  names.reserve(shared->actions.size());
  for (Node action = 0; action < shared->actions.size(); ++action)
    names.push_back(shared->actions.state(action));
  return names;
}

std::vector<Node> absorbing_states(const SharedNetwork& shared) {
  std::vector<Node> states;
  for (Node state = 0; state < shared->size; ++state) {
    if (!shared->has_way_out(state)) states.push_back(state);
  }
  return states;
}

/// For each transition: its state, the place of its choice, its target, its chance and its reward.
nb::tuple transitions_of(const SharedNetwork& shared, bool exactly) {
  const Network& network = *shared.network;
  std::array<std::vector<Node>, 3> nodes;
  nb::list chances;
  nb::list rewards;
  const auto number = [&](const Rational& x) {
    return exactly ? fraction_of(x) : nb::float_(nearest_double(x));
  };
  for (Node state = 0; state < network.size; ++state) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    Node place = 0;
    network.for_each_choice(state, [&](Network::Index choice) {
      const Figures& figures = network.figures;
      const Rational sum = network.sum(choice).exact();
      const Rational own = figures.exact(network.state_rewards.get(state)) +
                           figures.exact(network.choice_rewards.get(choice));
      network.for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
        nodes[0].push_back(state);
        nodes[1].push_back(place);
        nodes[2].push_back(link.to);
        chances.append(number(figures.exact(link.weight) / sum));
        if (network.has_rewards)
          rewards.append(number(own + figures.exact(network.link_rewards.get(i))));
      });
      ++place;
    });
  }
  return nb::make_tuple(array_of(std::move(nodes[0])), array_of(std::move(nodes[1])),
                        array_of(std::move(nodes[2])), chances, rewards);
}

/// Gives each state that would stop a run at once a copy to start in. Those follow the others, in
/// order, and `placement` then starts in them.
std::shared_ptr<const Network> with_copied_starts(const std::shared_ptr<const Network>& network,
                                                  Placement& placement) {
  const std::shared_ptr<Network> copy = copy_of(network);
  copy->targets = placement.targets;
  copy->avoided = placement.avoided;
  std::vector<Node> stopping;
  std::ranges::set_union(copy->targets, copy->avoided, std::back_inserter(stopping));
  for (const Node state : stopping) copy->starts.push_back({state, 0});
  leave_starts(*copy);
  for (Start& start : placement.starts) {
    const auto found = std::ranges::lower_bound(stopping, start.state);
    if (found != stopping.end() && *found == start.state)
      start.state = network->size + static_cast<Node>(found - stopping.begin());
  }
  return copy;
}

Query query_of(nb::handle question) {
  static const std::map<std::string, Query::Ask> asks{{"chance", Query::Ask::chance},
                                                      {"steps", Query::Ask::steps},
                                                      {"reward", Query::Ask::reward},
                                                      {"total", Query::Ask::total}};
  Query query{.ask = asks.at(text_of(question.attr("expect")))};
  if (is_true(question.attr("has_target"))) query.target = {""};  // the placement names them
  if (const auto maximizes = nb::cast<std::optional<bool>>(question.attr("maximizes")))
    query.objective = *maximizes ? Objective::maximize : Objective::minimize;
  return query;
}

/// For the package's Question. Returns the model, and its notes if loops stop and if they collect.
nb::tuple model_of(const SharedNetwork& shared, nb::handle question, bool chooses) {
  const Query query = query_of(question);
  const bool returns = is_true(question.attr("returns"));
  const auto nodes = [&](const char* name) {
    const auto array = nb::cast<Array<Node>>(question.attr(name));
    return std::vector(array.data(), array.data() + array.size());
  };
  Placement placement{{}, nodes("targets"), nodes("avoided")};
  for (const nb::handle start : question.attr("starts"))
    placement.starts.push_back({nb::cast<Node>(start[0]), rational_of(start[1])});
  std::array<std::vector<std::string>, 2> notes;
  const auto load = [&]<class Loaded>(std::type_identity<Loaded> /*kind*/) {
    const auto network = returns ? with_copied_starts(shared.network, placement) : shared.network;
    const auto loaded = std::make_shared<const Loaded>(network, query, &placement);
    for (const bool collects : {false, true}) {
      const Loaded fit = fitted(*loaded, {}, collects);
      notes.at(collects ? 1 : 0)
          .assign(fit.notes().begin() + std::ssize(network->notes), fit.notes().end());
    }
    return any_model<Readers{.doubles = true, .folds = true}>(loaded);
  };
  AnyModel model = unlocked(nb::none(), [&] {
    return chooses ? load(std::type_identity<LoadedDecisionProcess>())
                   : load(std::type_identity<LoadedChain>());
  });
  return nb::make_tuple(std::move(model), notes[0], notes[1]);
}

}  // namespace

void bind_networks(nb::module_& module) {
  using Self = const SharedNetwork&;
  module.def("is_total", [](nb::handle label) { return is_total(text_of(label)); });
  nb::class_<SharedNetwork>(module, "Network")
      .def_static("read", read_file, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def_static("of_rows",
                  [](nb::handle rows, bool normalizes) -> std::optional<SharedNetwork> {
                    if (auto network = network_of_rows(rows, normalizes))
                      return SharedNetwork{network};
                    return std::nullopt;
                  })
      .def_prop_ro("size", [](Self self) { return self->size; })
      .def_prop_ro("link_count", [](Self self) { return self->links.size() - 1; })
      .def_prop_ro("first_number", [](Self self) { return self->first_number; })
      .def_prop_ro("has_choices", [](Self self) { return self->has_choices; })
      .def_prop_ro("has_rewards", [](Self self) { return self->has_rewards; })
      .def_prop_ro(
          "has_done_twins",
          [](Self self) { return self->names.size() != 0 && self->labels.contains(done_label); })
      .def_prop_ro("notes", [](Self self) { return self->notes; })
      .def_prop_ro("start",
                   [](Self self) { return self->starts.empty() ? 0 : self->starts[0].state; })
      .def_prop_ro(
          "names_start",
          [](Self self) { return !self->start_name.empty() || self->labels.contains("init"); })
      .def_prop_ro("names_players",
                   [](Self self) {
                     return self->labels.contains("maximize") || self->labels.contains("minimize");
                   })
      .def("names", names_of)
      .def("action_names", action_names)
      .def("actions", actions_of)
      .def("states_named",
           [](Self self, const std::string& name) { return states_named(*self.network, {name}); })
      .def("absorbing_states", absorbing_states)
      .def("closed_classes",
           [](Self self) {
             return unlocked(nb::none(), [&] { return closed_classes(*self.network); });
           })
      .def("transitions", transitions_of)
      .def("following",
           [](Self self, const Array<std::uint32_t>& places) {
             return SharedNetwork{
                 unlocked(nb::none(), [&] { return copy_of(self.network, items_in(places)); })};
           })
      .def("model", model_of);
}

}  // namespace probdp::python
