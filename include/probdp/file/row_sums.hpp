// Checks that the rows of a file sum to 1, but for rounding. The model divides each by its sum.
#pragma once

#include "probdp/file/network.hpp"
#include "probdp/io/decimal.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/source/row_builder.hpp"

namespace probdp::detail {

class RowSums {
 public:
  RowSums(Network& network, const Query& query)
      : network_(network),
        query_(query),
        may_be_percent_(network.is_table && !network.percent_sign) {}

  bool hold() const { return best_verdict().wrong == 0; }

  /// If every row of chances sums to the same whole number above 1, that number.
  std::optional<unsigned> common_multiple() const {
    constexpr double most = 50;  // well below percent
    if (network_.links.size() < 2) return std::nullopt;
    const double first = std::round(network_.sum(1).excess(1) + 1);
    const auto is_part = [&](const Network::Link& link) {
      return !link.weight.zero() && network_.figures.rounded(link.weight) < 1;
    };
    if (first < 2 || first > most || std::ranges::none_of(network_.links, is_part))
      return std::nullopt;
    const auto whole = static_cast<unsigned>(first);
    return judge(whole).wrong == 0 ? std::optional(whole) : std::nullopt;
  }

  void check() {
    if (query_.normalize && network_.may_hold_rates && judge(1).wrong != 0) {
      network_.notes.emplace_back(
          "if these are rates in continuous time, --normalize keeps only where each jump leads: "
          "steps, rewards and the long run are then by jumps, not by time");
    }
    if (query_.normalize) return look_for_totals();
    const Verdict verdict = best_verdict();
    if (verdict.wrong != 0) reject(verdict);
    if (verdict.rounded == 0) return;
    network_.notes.push_back("rescaled " + count_of(verdict.rounded, "row") +
                             " that missed 1 by rounding, by at most " +
                             decimal(verdict.worst, 2, MPFR_RNDU));
  }

 private:
  using Index = Network::Index;

  struct Verdict {
    unsigned whole;  // what a row should sum to
    std::uint64_t rounded = 0;
    double worst = 0;
    std::uint64_t wrong = 0;
    Node state = 0;  // of the first that is wrong
    Index choice = 0;
  };

  Verdict best_verdict() const {
    const Verdict verdict = judge(1);
    if (verdict.wrong == 0 || !may_be_percent_) return verdict;
    const Verdict percent = judge(100);
    return percent.wrong < verdict.wrong ? percent : verdict;
  }

  /// With no sums to check, a total could pass for a state. It would take half of every row.
  void look_for_totals() {
    Table<std::uint32_t> halves;
    std::uint32_t rows = 0;
    for (Node state = 0; state < network_.size && network_.is_table; ++state) {
      network_.for_each_choice(state, [&](Index choice) {
        const double half = network_.sum(choice).excess(1) / 2 + 0.5;
        network_.for_each_link(choice, [&](Index /*i*/, const Network::Link& link) {
          if (std::abs(network_.figures.rounded(link.weight) - half) <= 1e-9 * half)
            ++halves[link.to];
        });
        ++rows;
      });
    }
    for (const Node state : halves.states()) {
      const std::string name = network_.name(state);
      if (halves[state] < rows || (rows < 2 && !is_total(name))) continue;
      const std::string what = in_quotes(name) + " takes half of every row, as a total would";
      if (is_total(name)) {
        throw Error(network_.source + ": " + what +
                    "; remove the totals, or rename it if it is a state");
      }
      network_.notes.push_back(what + "; it is read as a state");
    }
  }

  /// As a share of the whole row.
  double slack(Index choice, unsigned whole) const {
    const Network::Zeros zeros = network_.zeros.get(choice);
    double count = zeros.count;
    double units = zeros.slack;
    double whole_numbers = 0;
    bool fractions = false;
    network_.for_each_link(choice, [&](Index /*i*/, const Network::Link& link) {
      fractions = fractions || link.weight.fraction;
      if (link.weight.fraction) return;
      (link.weight.bottom == 0 ? whole_numbers : count) += 1;
      if (link.weight.bottom > 0 && link.weight.bottom < 19)
        units += 1 / static_cast<double>(powers_of_ten.at(link.weight.bottom));
    });
    if (fractions && count == zeros.count) return 0;
    if (fractions) whole_numbers = 0;
    return std::max((count + whole_numbers) * 0x1p-50,
                    std::min(0.002, (units + whole_numbers) / whole)) *
           (1 + 1e-6);
  }

  Verdict judge(unsigned whole) const {
    Verdict verdict{whole};
    for (const Node state : paced(network_.size)) {
      network_.for_each_choice(state, [&](Index choice) {
        const double miss = std::abs(network_.sum(choice).excess(whole));
        if (miss == 0) return;
        if (miss <= slack(choice, whole)) {
          ++verdict.rounded;
          verdict.worst = std::max(verdict.worst, miss);
        } else if (verdict.wrong++ == 0) {
          verdict.state = state;
          verdict.choice = choice;
        }
      });
    }
    return verdict;
  }

  bool columns_sum_to(double whole) const {
    Table<double> sums;
    for (const Network::Link& link : network_.links)
      sums[link.to] += network_.figures.rounded(link.weight);
    return std::ranges::all_of(sums.states(),
                               [&](Node to) { return std::abs(sums[to] / whole - 1) <= 0.00201; });
  }

  /// To follow the source in a message. An array has none.
  std::string lines_of(Index choice) const {
    std::vector<std::string> lines;
    std::uint32_t last = 0;
    network_.for_each_link(choice, [&](Index i, const Network::Link& /*link*/) {
      const std::uint32_t line = i < network_.lines.size() ? network_.lines[i] : 0;
      if (std::exchange(last, line) != line) lines.push_back(std::to_string(last));
    });
    if (lines.empty()) return "";
    return (lines.size() == 1 ? ", line " : ", lines ") + listed(lines, 8);
  }

  [[noreturn]] void reject(const Verdict& verdict) const {
    std::string remedy =
        "Correct them or, if they are counts or coarsely rounded, give --normalize to divide each "
        "row by its sum";
    if (network_.is_table) remedy += ". Rates in continuous time cannot be solved that way";
    if (network_.may_hold_rates) {
      remedy =
          "If they are the rates of a continuous-time chain (CTMC), use PRISM or Storm, as only "
          "discrete time can be solved; if not, correct them";
    }
    if (!network_.has_choices && may_be_by_columns()) {
      remedy = query_.by_columns ? "The rows do sum to 1: leave out --by-columns"
                                 : "The columns do sum to 1: give --by-columns if each column "
                                   "holds the chances from one state";
    }
    throw Error(
        network_.source + lines_of(verdict.choice) + ": the chances from " +
        network_.row_name(verdict.state, verdict.choice) + " sum to " +
        with_decimal(network_.sum(verdict.choice).exact()) + ", not " +
        std::to_string(verdict.whole) +
        (verdict.wrong > 1 ? " (" + std::to_string(verdict.wrong) + " rows are off). " : ". ") +
        remedy);
  }

  bool may_be_by_columns() const {
    return network_.is_table && (columns_sum_to(1) || (may_be_percent_ && columns_sum_to(100)));
  }

  Network& network_;
  const Query& query_;
  bool may_be_percent_;
};

}  // namespace probdp::detail
