#pragma once

#include <map>
#include <string>
#include <tuple>

#include "probdp/model/outcomes.hpp"
#include "probdp/number/build.hpp"

namespace probdp {

PROBDP_COMPILED_ONCE Outcomes::Outcomes(std::vector<Outcome> all)
    : all_(std::make_shared<const std::vector<Outcome>>(std::move(all))) {}

}  // namespace probdp

namespace probdp::detail {

/// `ways[i] / total` is the chance of `first + i`.
inline Outcomes count_outcomes(int first, const std::vector<Integer>& ways, const Integer& total,
                               bool floating = false) {
  std::vector<Outcomes::Outcome> all;
  const bool small = !floating && total <= std::numeric_limits<std::int64_t>::max();
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (ways[i] == 0) continue;
    const int value = first + static_cast<int>(i);
    if (small) {
      all.push_back(
          {value, Ratio{ways[i].convert_to<std::int64_t>(), total.convert_to<std::int64_t>()}});
    } else {
      all.push_back({value, Chance(Rational(ways[i], total), floating)});
    }
  }
  return Outcomes(std::move(all));
}

inline void require_outcomes(bool valid, std::string_view call, const char* rule) {
  if (!valid) throw Error(std::string(call) + ": " + rule);
}

/// Refuses a table of over 128 MB.
inline void limit_outcomes(const std::string& call, double count, double bits_each) {
  if (count * (bits_each + 512) <= 1e9) return;
  throw LimitError(call + " has too many digits to tabulate; make each trial a step of the model");
}

/// Models ask for the same few tables from every state, so each thread keeps the recent ones.
template <class Key, class Make>
[[gnu::noinline]] const std::pair<const Key, Outcomes>* recall(Key key, Make make) {
  constexpr std::size_t most_held = 200'000;
  thread_local std::map<Key, Outcomes> known;
  thread_local std::size_t held = 0;
  if (const auto found = known.find(key); found != known.end()) return &*found;
  Outcomes made = make();
  held += made.size();
  if (held > most_held) {
    known.clear();
    held = made.size();
  }
  return &*known.emplace(key, std::move(made)).first;
}

template <class Key, class Make>
Outcomes remembered(const Key& key, Make make) {
  thread_local const std::pair<const Key, Outcomes>* last = nullptr;
  if (last == nullptr || last->first != key) {
    last = nullptr;  // it is not left dangling if this throws
    last = recall(key, make);
  }
  return last->second;
}

inline Integer choose(int n, int k) {
  Integer ways;
  mpz_bin_uiui(raw(ways), static_cast<unsigned long>(n), static_cast<unsigned long>(k));
  return ways;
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
    const std::string call = "dice(" + std::to_string(count) + ", " + std::to_string(faces) + ")";
    detail::require_outcomes(count >= 0 && faces >= 1, call,
                             "give 0 or more dice of 1 or more faces");
    detail::limit_outcomes(call, 1.0 * count * faces,
                           count * std::log2(faces) * std::max(1, count / 100));
    std::vector<detail::Integer> ways{1};
    const auto width = static_cast<std::size_t>(faces);
    for (int die = 0; die < count; ++die) {  // times (1 - x^faces) / (1 - x)
      ways.resize(ways.size() + width - 1);
      for (std::size_t i = ways.size(); i-- > width;) ways[i] -= ways[i - width];
      for (std::size_t i = 1; i < ways.size(); ++i) ways[i] += ways[i - 1];
    }
    return detail::count_outcomes(count, ways,
                                  pow(detail::Integer(faces), static_cast<unsigned>(count)));
  });
}

PROBDP_COMPILED_ONCE Outcomes hypergeometric(int cards, int marked, int drawn) {
  return detail::remembered(std::tuple(cards, marked, drawn), [=] {
    const std::string call = "hypergeometric(" + std::to_string(cards) + ", " +
                             std::to_string(marked) + ", " + std::to_string(drawn) + ")";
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
