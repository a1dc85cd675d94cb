// Counts observed steps, as the weights of a network's links.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "probdp/file/network.hpp"

namespace probdp::detail {

class Observations {
 public:
  explicit Observations(Network& network) : network_(network) {}

  /// Steps with a reward keep a link each, as their rewards may differ.
  void add(Network::Index choice, Node to, std::uint64_t line, Figure reward = {}) {
    ++steps_;
    const auto [place, is_new] = links_.try_emplace(std::uint64_t{choice} << 32U | to, 0);
    has_repeat_ = has_repeat_ || !is_new;
    if (!reward.zero()) {
      network_.link_rewards[network_.add_link(choice, to, once, line)] = reward;
    } else if (place->second == 0) {
      place->second = network_.add_link(choice, to, once, line);
    } else {
      ++network_.links[place->second].weight.top;
    }
    network_.tick(links_.bucket_count() * sizeof(*place));
  }

  std::uint64_t steps() const { return steps_; }
  /// Whether any step was seen twice.
  bool has_repeat() const { return has_repeat_; }

  /// The bounds of an answer say nothing of how well the counts estimate the chances.
  void note_least_observed() {
    std::uint64_t least = ~std::uint64_t{0};
    std::string row;
    for (Node state = 0; state < network_.size; ++state) {
      network_.for_each_choice(state, [&](Network::Index choice) {
        std::uint64_t count = 0;
        network_.for_each_link(choice, [&](Network::Index /*i*/, const Network::Link& link) {
          count += link.weight.top;
        });
        if (count >= least) return;
        least = count;
        row = network_.row_name(state, choice);
      });
    }
    network_.notes.push_back("the chances are counted from " + count_of(steps_, "observed step") +
                             "; the least observed row, that of " + row + ", rests on " +
                             count_of(least, "observation"));
  }

 private:
  static constexpr Figure once{.top = 1};

  Network& network_;
  /// By choice and target; 0 where every step so far had a reward.
  boost::unordered_flat_map<std::uint64_t, Network::Index> links_;
  std::uint64_t steps_ = 0;
  bool has_repeat_ = false;
};

}  // namespace probdp::detail
