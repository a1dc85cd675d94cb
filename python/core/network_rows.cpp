#include "network_rows.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "probdp/file/row_sums.hpp"

namespace probdp::python {
namespace {

/// An array of finite floats, a list of text, or None for zeros.
class FigureList {
 public:
  explicit FigureList(nb::handle given) {
    if (nb::isinstance<nb::list>(given)) {
      texts_ = nb::cast<std::vector<std::string>>(given);
    } else if (!given.is_none()) {
      doubles_ = nb::cast<Array<double>>(given);
      reals_ = doubles_.data();
    }
  }

  bool is_text() const { return !texts_.empty(); }
  double real(std::size_t i) const { return reals_[i]; }

  Figure at(std::size_t i, Network& network) const {
    if (is_text()) return parsed(i, network);
    return reals_ != nullptr ? Figures::of_double(reals_[i]) : Figure{};
  }

  bool is_given() const { return is_text() || reals_ != nullptr; }

 private:
  [[gnu::noinline]] Figure parsed(std::size_t i, Network& network) const {
    const std::optional<Figure> made = network.figures.make(NumeralScanner(texts_[i]).scan());
    if (made) return *made;
    throw Error(in_quotes(texts_[i]) + " has an exponent beyond the limit of 5000; rescale it");
  }

  Array<double> doubles_;
  const double* reals_ = nullptr;  // its data
  std::vector<std::string> texts_;
};

class RowReader {
 public:
  RowReader(nb::handle rows, bool normalizes)
      : size_(nb::cast<Node>(rows.attr("size"))),
        begins_(nb::cast<Array<std::int64_t>>(rows.attr("begins"))),
        targets_(nb::cast<Array<std::int32_t>>(rows.attr("targets"))),
        chances_(rows.attr("chances")),
        row_rewards_(rows.attr("row_rewards")),
        edge_rewards_(rows.attr("edge_rewards")),
        slack_(nb::cast<double>(rows.attr("slack"))),
        query_{.normalize = normalizes},
        network_(std::make_shared<Network>(text_of(rows.attr("source")), query_, false)) {
    network_->size = size_;
    network_->has_rewards =
        !rows.attr("row_rewards").is_none() || !rows.attr("edge_rewards").is_none();
    network_->namer = [states = Held(rows.attr("states"))](Node state) {
      const InPython lock;
      return text_of(states.get()[state]);
    };
    for (const nb::handle action : rows.attr("actions"))
      actions_.push_back(network_->actions.insert(text_of(action)));
  }

  std::shared_ptr<const Network> read() {
    network_->states.flatten(size_, true);
    network_->links.reserve(targets_.size() + 1);
    network_->choices.reserve(begins_.size());
    if (row_rewards_.is_given()) network_->choice_rewards.flatten(begins_.size(), true);
    if (edge_rewards_.is_given()) network_->link_rewards.flatten(targets_.size() + 1, true);
    // The rows of one action stand together, and are taken a state at a time.
    const std::size_t action_count = (begins_.size() - 1) / size_;
    for (const Node state : paced(size_)) {
      for (std::size_t action = 0; action < action_count; ++action) {
        if (!add_row(state, action)) return nullptr;
      }
    }
    network_->is_table = true;
    if (chances_.is_text()) RowSums(*network_, query_).check();
    network_->lines = {};
    network_->zeros = {};
    return network_;
  }

 private:
  /// False if it has floats that miss 1 by more than their rounding.
  [[gnu::flatten]] bool add_row(Node state, std::size_t action) {
    const std::size_t row = action * size_ + state;
    const auto first = static_cast<std::size_t>(begins_.data()[row]);
    const auto last = static_cast<std::size_t>(begins_.data()[row + 1]);
    if (first == last) return true;
    const Network::Index choice = network_->add_choice(state);
    if (!actions_.empty()) network_->choices[choice].action = actions_[action];
    if (const Figure reward = row_rewards_.at(row, *network_); !reward.zero())
      network_->choice_rewards[choice] = reward;
    if (chances_.is_text()) {
      for (std::size_t i = first; i < last; ++i)
        add_link(state, choice, i, chances_.at(i, *network_));
      return true;
    }
    double sum = 0;
    for (std::size_t i = first; i < last; ++i) {
      sum += chances_.real(i);
      add_link(state, choice, i, Figures::of_double(chances_.real(i)));
    }
    return query_.normalize || sum == 0 ||
           std::abs(sum - 1) <= static_cast<double>(last - first) * slack_;
  }

  void add_link(Node state, Network::Index choice, std::size_t i, Figure chance) {
    const auto target = static_cast<Node>(targets_.data()[i]);
    if (target >= size_ || chance.negative) reject_link(state, choice, i);
    if (chance.percent) network_->percent_sign = true;
    const Network::Index link = network_->add_link(choice, target, chance, 0);
    if (link == 0 || !edge_rewards_.is_given()) return;
    if (const Figure reward = edge_rewards_.at(i, *network_); !reward.zero())
      network_->link_rewards[link] = reward;
  }

  [[noreturn, gnu::noinline]] void reject_link(Node state, Network::Index choice,
                                               std::size_t i) const {
    const auto target = static_cast<Node>(targets_.data()[i]);
    if (target >= size_)
      throw Error(network_->source + " has an index beyond its size; rebuild it");
    throw Error(network_->source + ": the chance from " + network_->row_name(state, choice) +
                " to " + in_quotes(network_->name(target)) + " is negative, " +
                double_text(network_->figures.exact(chances_.at(i, *network_))) +
                "; give chances from 0 to 1, not rates or their differences");
  }

  Node size_;
  Array<std::int64_t> begins_;
  Array<std::int32_t> targets_;
  FigureList chances_;
  FigureList row_rewards_;
  FigureList edge_rewards_;
  double slack_;  // for each entry of a row of floats
  Query query_;
  std::shared_ptr<Network> network_;
  std::vector<Node> actions_;
};

void copy_choice(const Network& from, Node state, Network::Index choice, Network& to) {
  const Network::Index copy = to.add_choice(state);
  to.choices[copy].action = from.choices[choice].action;
  if (const Figure reward = from.choice_rewards.get(choice); !reward.zero())
    to.choice_rewards[copy] = reward;
  from.for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
    const Network::Index added = to.add_link(copy, link.to, link.weight, 0);
    if (const Figure reward = from.link_rewards.get(i); !reward.zero())
      to.link_rewards[added] = reward;
  });
}

}  // namespace

std::shared_ptr<const Network> network_of_rows(nb::handle rows, bool normalizes) {
  RowReader reader(rows, normalizes);
  return unlocked(nb::none(), [&] { return reader.read(); });
}

std::shared_ptr<Network> copy_of(const std::shared_ptr<const Network>& network,
                                 std::span<const std::uint32_t> places) {
  const auto copy = std::make_shared<Network>(network->source, Query{}, false);
  copy->size = network->size;
  copy->namer = [network](Node state) { return network->name(state); };
  copy->figures = network->figures;
  copy->labels = network->labels;
  copy->has_rewards = network->has_rewards;
  for (Node action = 0; action < network->actions.size(); ++action)
    copy->actions.insert(network->actions.state(action));
  for (const Node state : paced(network->size)) {
    if (const Figure reward = network->state_rewards.get(state); !reward.zero())
      copy->state_rewards[state] = reward;
    std::uint32_t place = 0;
    network->for_each_choice(state, [&](Network::Index choice) {
      if (places.empty() || places[state] == place) copy_choice(*network, state, choice, *copy);
      ++place;
    });
  }
  return copy;
}

}  // namespace probdp::python
