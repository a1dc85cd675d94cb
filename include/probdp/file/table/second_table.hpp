// A file that holds two tables is refused as that.
#pragma once

#include "probdp/file/network.hpp"

namespace probdp::detail {

[[noreturn]] inline void reject_second_table(const LineReader& file, std::uint64_t line) {
  file.fail_at(line,
               "a second table begins here, and a file may not hold two tables; keep one, with "
               "each of its rows on one line");
}

/// Where a list of transitions may begin again. A blank row or a repeated header may as well part
/// the groups or the pages of one list, so it counts only if a transition stands on both sides.
class ListBreaks {
 public:
  struct Break {
    Network::Index first_link;
    std::uint64_t line;
    bool is_header;
  };

  /// Before the links of that line are added.
  void add(const Network& network, std::uint64_t line, bool is_header) {
    const auto next_link = static_cast<Network::Index>(network.links.size());
    if (next_link == 1) return;
    if (breaks_.empty() || breaks_.back().first_link != next_link)
      breaks_.push_back({next_link, line, false});
    breaks_.back().is_header = breaks_.back().is_header || is_header;
  }

  /// The first after which a transition from an earlier part comes again.
  std::optional<Break> before_repeat(const Network& network) const {
    std::size_t first = breaks_.size();
    for (Network::Index choice = 1; choice < network.choices.size() && first != 0; ++choice) {
      std::map<Node, std::size_t> parts;  // where each target was first met
      network.for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
        const auto part = static_cast<std::size_t>(
            std::ranges::upper_bound(breaks_, i, {}, &Break::first_link) - breaks_.begin());
        if (parts.try_emplace(link.to, part).first->second < part)
          first = std::min(first, part - 1);
      });
    }
    return first < breaks_.size() ? std::optional(breaks_[first]) : std::nullopt;
  }

 private:
  std::vector<Break> breaks_;
};

}  // namespace probdp::detail
