#pragma once

#include "probdp/engine/totals.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp {
namespace detail {

/// 0.95 means 95/100 here: a level is a number that someone typed.
template <class P>
Rational level_of(const P& q) {
  if constexpr (std::floating_point<P>) {
    return parse_rational(shortest_decimal(static_cast<double>(q)));
  } else {
    return q;
  }
}

}  // namespace detail

/// The distribution of a quantity. A run that never stops counts as above every value.
///
/// Iterating gives each value with its chance, in order. A stopping time or a total with values
/// without end is listed until under 1e-13 is left, or in exact types for a while; `rest()` is what
/// is left, and a question about a later value solves again. It holds a copy of the model for that.
template <std::totally_ordered Key, Number T>
class Distribution {
 public:
  auto begin() const { return listed_.begin(); }
  auto end() const { return listed_.end(); }
  std::size_t size() const { return listed_.size(); }

  /// P(X = key).
  Result<T> chance(const Key& key) const {
    return sum(key, false, [&](const Key& other) { return other == key; });
  }
  /// P(X <= key).
  Result<T> at_most(const Key& key) const {
    return sum(key, false, [&](const Key& other) { return other <= key; });
  }
  /// P(X >= key), summed directly so that a small tail keeps its digits.
  Result<T> at_least(const Key& key) const {
    return sum(key, true, [&](const Key& other) { return other >= key; });
  }
  /// The chance of all that is not listed.
  Result<T> rest() const {
    return result(first_.total([](const Key& /*any*/) { return false; }, true));
  }

  /// The least value with P(X <= value) >= q, proven; nothing if too few runs stop for any to have
  /// it.
  template <class P>
    requires(detail::prime_of<T> == 0 &&
             (std::is_arithmetic_v<P> || std::convertible_to<P, Rational>))
  std::optional<Key> quantile(const P& q) const {
    return detail::find_quantile(first_, source_, detail::level_of(q));
  }

  Distribution(detail::HistogramSource<Key> source, double tolerance)
      : source_(std::move(source)), first_(source_(false, std::nullopt)), tolerance_(tolerance) {
    for (const auto& [key, chance] : first_.bins) {
      listed_.emplace_back(key, detail::to_number<T>(chance));
    }
  }

 private:
  Result<T> result(detail::Answer answer) const {
    return detail::result_of<T>(std::move(answer), first_.method, first_.states, tolerance_);
  }

  Result<T> sum(const Key& key, bool with_later, auto wanted) const {
    if (first_.cut && key > *first_.cut) {
      return result(source_(false, key).total(wanted, with_later));
    }
    return result(first_.total(wanted, with_later));
  }

  detail::HistogramSource<Key> source_;
  detail::Histogram<Key> first_;
  double tolerance_;
  std::vector<std::pair<Key, T>> listed_;
};

namespace detail {

/// `histogram(session, request, reach)` on a fresh session each time.
template <class Key>
HistogramSource<Key> histogram_source(AnyModel model, Request request, auto histogram) {
  return [=](bool exactly, const std::optional<Key>& reach) {
    if (exactly && request.options.negligible > 0) {
      throw Error("what was left out as negligible could change this quantile; lower negligible");
    }
    Session session = model(exactly ? request_exact(request) : request);
    session.follow_best(session.request());
    return histogram(session, session.request(), reach);
  };
}

template <class Key, Number T, class M>
Distribution<Key, T> distribution_from(const M& model, Options options, auto histogram) {
  const double tolerance = options.tolerance;
  const Request request{.arithmetic = arithmetic_of<T>(), .options = std::move(options)};
  return {histogram_source<Key>(any_model(std::make_shared<const M>(model)), request, histogram),
          tolerance};
}

}  // namespace detail

/// The distribution of `f(state)` where the process stops. Costs one push.
template <Number T = double, detail::ModelClass M, std::copy_constructible F>
auto distribution_of(const M& model, F f, const Options& options = {}) {
  if constexpr (detail::check_chain<M>()) {
    using State = detail::StateOf<M>;
    using Key = std::remove_cvref_t<std::invoke_result_t<const F&, const State&>>;
    return detail::distribution_from<Key, T>(
        model, options, [f](const auto& session, const auto& request, const auto& /*reach*/) {
          return detail::group_states<Key, M>(
              session, request, [&](const State& s) { return std::optional<Key>(f(s)); });
        });
  } else {
    return distribution_of<T>(detail::Placeholder{}, [](int s) { return s; });
  }
}

/// The distribution of the number of steps taken. Costs a push of as many steps as are listed.
template <Number T = double, detail::ModelClass M>
Distribution<std::int64_t, T> stopping_time(const M& model, const Options& options = {}) {
  if constexpr (detail::check_chain<M>()) {
    return detail::distribution_from<std::int64_t, T>(
        model, options, [](const auto&... all) { return detail::time_histogram(all...); });
  } else {
    return stopping_time<T>(detail::Placeholder{});
  }
}

/// The distribution of the sum of the rewards, which must be whole numbers; the payoff is left out.
/// Costs a push over the pairs of a state and a total.
template <Number T = double, detail::ModelClass M>
Distribution<std::int64_t, T> total_reward(const M& model, const Options& options = {}) {
  if constexpr (detail::check_chain<M>()) {
    return detail::distribution_from<std::int64_t, T>(
        model, options, [](const auto&... all) { return detail::reward_histogram(all...); });
  } else {
    return total_reward<T>(detail::Placeholder{});
  }
}

}  // namespace probdp
