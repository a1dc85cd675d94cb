#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include "probdp/model/ways.hpp"
#include "probdp/number/build.hpp"

namespace probdp {

PROBDP_COMPILED_ONCE Outcomes::Outcomes(std::vector<Outcome> all)
    : all_(std::make_shared<const std::vector<Outcome>>(std::move(all))) {}

}  // namespace probdp

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_large_outcome() {
  throw Error("an outcome does not fit an int; count in larger units");
}

/// Models ask for the same few tables from every state, so each thread keeps the recent ones.
template <class Key, class Make, class Table = std::invoke_result_t<Make>>
[[gnu::noinline]] const std::pair<const Key, Table>* recall(Key key, Make make) {
  constexpr std::size_t most_held = 200'000;
  thread_local std::map<Key, Table> known;
  thread_local std::size_t held = 0;
  if (const auto found = known.find(key); found != known.end()) return &*found;
  Table made = make();
  held += made.size();
  if (held > most_held) {
    known.clear();
    held = made.size();
  }
  return &*known.emplace(key, std::move(made)).first;
}

template <class Key, class Make, class Table = std::invoke_result_t<Make>>
Table remembered(const Key& key, Make make) {
  thread_local const std::pair<const Key, Table>* last = nullptr;
  if (last == nullptr || last->first != key) {
    last = nullptr;  // it is not left dangling if this throws
    last = recall(key, make);
  }
  return last->second;
}

inline std::string call_text(const char* name, std::initializer_list<int> arguments) {
  std::string text = name;
  for (const char* separator = "("; const int argument : arguments)
    text.append(std::exchange(separator, ", ")).append(std::to_string(argument));
  return text + ')';
}

inline Integer power_of(int base, int exponent) {
  return pow(Integer(base), static_cast<unsigned>(exponent));
}

/// Adds a die that shows 0 to `faces - 1` to the ways of each sum: a product with
/// (1 - x^faces) / (1 - x).
inline void add_die(std::vector<Integer>& ways, int faces) {
  const auto width = static_cast<std::size_t>(faces);
  ways.resize(ways.size() + width - 1);
  for (std::size_t i = ways.size(); i-- > width;) ways[i] -= ways[i - width];
  for (std::size_t i = 1; i < ways.size(); ++i) ways[i] += ways[i - 1];
}

inline Integer choose(int n, int k) {
  Integer ways;
  mpz_bin_uiui(raw(ways), static_cast<unsigned long>(n), static_cast<unsigned long>(k));
  return ways;
}

/// The ways of each sum of the kept dice, from the least on. Let the lowest of them show `edge`.
/// Then some show more, which are free to vary, and enough of the others show just that.
inline std::vector<Integer> ways_of_highest(const std::string& call, int count, int faces,
                                            int kept) {
  require_outcomes(count >= 0 && faces >= 1 && kept >= 0 && kept <= count, call,
                   "give 0 or more dice of 1 or more faces, and keep from none to all of them");
  const double sums = 1.0 * kept * faces;
  const double bits = count * std::log2(faces);
  constexpr double passes_like_memory = 1000;  // over the table, that are as costly as holding it
  limit_outcomes(call, sums * std::max(1.0, sums / passes_like_memory), bits);
  limit_outcomes(call, std::max(sums, 1.0), bits * std::max(1.0, bits / passes_like_memory / 100));
  if (kept == 0) return {power_of(faces, count)};
  const auto place = [](int times, int step) {
    return static_cast<std::size_t>(times) * static_cast<std::size_t>(step);
  };
  std::vector<Integer> ways(place(kept, faces - 1) + 1);
  for (int edge = 1; edge <= faces; ++edge) {
    std::vector<Integer> excess{1};  // of the dice above the edge, beyond 1 each
    for (int above = 0; above < (edge == faces ? 1 : kept); ++above) {
      if (above > 0) add_die(excess, faces - edge);
      const int others = count - above;
      Integer weight = power_of(edge, others);
      for (int at_edge = 0; above + at_edge < kept; ++at_edge)
        weight -= choose(others, at_edge) * power_of(edge - 1, others - at_edge);
      weight *= choose(count, above);
      const std::size_t least = place(kept, edge - 1) + place(above, 1);
      for (std::size_t i = 0; i < excess.size(); ++i) ways[least + i] += weight * excess[i];
    }
  }
  return ways;
}

/// Each is followed by the next in the order of a dictionary.
inline std::vector<Roll> list_rolls(int count, int faces) {
  const std::string call = call_text("rolls", {count, faces});
  require_outcomes(count >= 0 && faces >= 1, call, "give 0 or more dice of 1 or more faces");
  const double sorted_rolls =
      std::exp(std::lgamma(1.0 * count + faces) - std::lgamma(count + 1.0) - std::lgamma(faces));
  constexpr double bits_of_face = 32;
  limit_outcomes(call, sorted_rolls, count * (bits_of_face + std::log2(faces)));
  const Integer total = power_of(faces, count);
  std::vector<Roll> all;
  for (std::vector<int> roll(static_cast<std::size_t>(count), 1);;) {
    Integer orders = 1;
    for (auto first = roll.begin(); first != roll.end();) {
      const auto last = std::upper_bound(first, roll.end(), *first);
      orders *= choose(static_cast<int>(roll.end() - first), static_cast<int>(last - first));
      first = last;
    }
    all.push_back({roll, chance_of(orders, total)});
    const auto highest = std::ranges::lower_bound(roll, faces);
    if (highest == roll.begin()) return all;
    std::fill(highest - 1, roll.end(), *(highest - 1) + 1);
  }
}

inline Outcomes tabulate_binomial(int trials, const Rational& p, bool floating) {
  const std::string call = "binomial(" + std::to_string(trials) + ", " + brief(p) + ")";
  require_outcomes(trials >= 0 && p >= 0 && p <= 1, call,
                   "give 0 or more trials and a chance from 0 to 1");
  limit_outcomes(call, trials, trials * static_cast<double>(mpz_sizeinbase(mpq_denref(raw(p)), 2)));
  if (p == 1) return count_outcomes(trials, {1}, 1, floating);
  const Integer hit = numerator(p);
  const Integer miss = denominator(p) - hit;
  std::vector<Integer> ways{pow(miss, static_cast<unsigned>(trials))};
  for (int k = 0; k < trials; ++k) {
    ways.push_back(ways.back() * hit * (trials - k) / (miss * (k + 1)));
  }
  return count_outcomes(0, ways, pow(denominator(p), static_cast<unsigned>(trials)), floating);
}

template <class P>
Outcomes remembered_binomial(int trials, const P& p) {
  return remembered(std::pair(trials, p), [&] {
    return tabulate_binomial(trials, Rational(p), std::same_as<P, double>);
  });
}

PROBDP_COMPILED_ONCE Outcomes binomial_of(int trials, Ratio p) {
  return remembered_binomial(trials, p);
}

PROBDP_COMPILED_ONCE Outcomes binomial_of(int trials, const Rational& p) {
  return remembered_binomial(trials, p);
}

PROBDP_COMPILED_ONCE Outcomes binomial_of(int trials, double p) {
  require_outcomes(std::isfinite(p), "binomial", "the chance is NaN or infinite");
  return remembered_binomial(trials, p);
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE Outcomes dice(int count, int faces) {
  return detail::remembered(std::pair(count, faces), [=] {
    const std::string call = detail::call_text("dice", {count, faces});
    detail::require_outcomes(count >= 0 && faces >= 1, call,
                             "give 0 or more dice of 1 or more faces");
    detail::limit_outcomes(call, 1.0 * count * faces,
                           count * std::log2(faces) * std::max(1, count / 100));
    std::vector<detail::Integer> ways{1};
    for (int die = 0; die < count; ++die) detail::add_die(ways, faces);
    return detail::count_outcomes(count, ways, detail::power_of(faces, count));
  });
}

PROBDP_COMPILED_ONCE Outcomes keep_highest(int count, int faces, int kept) {
  return detail::remembered(std::tuple(count, faces, kept), [=] {
    const std::string call = detail::call_text("keep_highest", {count, faces, kept});
    const auto ways = detail::ways_of_highest(call, count, faces, kept);
    return detail::count_outcomes(kept, ways, detail::power_of(faces, count));
  });
}

PROBDP_COMPILED_ONCE Outcomes keep_lowest(int count, int faces, int kept) {
  return detail::remembered(std::tuple(count, faces, kept), [=] {
    const std::string call = detail::call_text("keep_lowest", {count, faces, kept});
    auto ways = detail::ways_of_highest(call, count, faces, kept);
    std::ranges::reverse(ways);  // as if every die were turned over
    return detail::count_outcomes(kept, ways, detail::power_of(faces, count));
  });
}

PROBDP_COMPILED_ONCE Outcomes Rolls::places() const {
  std::vector<Outcomes::Outcome> all;
  for (const detail::Roll& roll : *all_) all.push_back({static_cast<int>(all.size()), roll.chance});
  return Outcomes(std::move(all));
}

PROBDP_COMPILED_ONCE Rolls rolls(int count, int faces) {
  return detail::remembered(std::pair(count, faces), [=] {
    return Rolls(detail::share<std::vector<detail::Roll>>(detail::list_rolls(count, faces)));
  });
}

PROBDP_COMPILED_ONCE Outcomes hypergeometric(int cards, int marked, int drawn) {
  return detail::remembered(std::tuple(cards, marked, drawn), [=] {
    const std::string call = detail::call_text("hypergeometric", {cards, marked, drawn});
    detail::require_outcomes(
        marked >= 0 && drawn >= 0 && marked <= cards && drawn <= cards, call,
        "the marked and the drawn cards must each be from 0 to the size of the deck");
    detail::limit_outcomes(call, std::min(marked, drawn) + 1.0, drawn * std::log2(cards + 1.0));
    const int least = std::max(0, drawn - (cards - marked));
    std::vector<detail::Integer> ways;
    for (int k = least; k <= std::min(marked, drawn); ++k) {
      ways.push_back(detail::choose(marked, k) * detail::choose(cards - marked, drawn - k));
    }
    return detail::count_outcomes(least, ways, detail::choose(cards, drawn));
  });
}

}  // namespace probdp
