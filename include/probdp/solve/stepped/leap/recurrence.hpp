// A power of a step matrix modulo a prime, through the linear recurrence that the vectors x, Ax,
// A^2 x, ... obey: O(n * entries) to find it, then O(n^2 log steps).
#pragma once

#include "probdp/solve/stepped/leap/matrix.hpp"

namespace probdp::detail {

class Recurrence {
 public:
  using Word = std::uint64_t;
  using Words = std::vector<Word>;  // a vector, or a polynomial with its constant term first

  template <ResidueField F>
  Recurrence(Context<F>& context, const std::vector<Line<F>>& rows, std::size_t size, bool forward)
      : monitor_(context.monitor), field_(context.field.prime()), sources_(size), weights_(size) {
    const auto add = [&](std::size_t i, std::size_t j, Word weight) {
      if (weight == 0) return;
      ++entries_;
      sources_[forward ? j : i].push_back(static_cast<Local>(forward ? i : j));
      weights_[forward ? j : i].push_back(weight);
    };
    for (std::size_t i = 0; i < size; ++i) {
      if (i >= rows.size()) add(i, i, 1);
      for (std::size_t j = 0; i < rows.size() && j < size; ++j) add(i, j, rows[i][j]);
    }
    most_degree_ = rows.size() + 1;  // the other rows are those of the identity
  }

  Words power(const Words& x, std::int64_t steps) const {
    const Words annihilator = annihilator_of(x);
    Words remainder{1};
    for (auto bit = static_cast<int>(std::bit_width(static_cast<Word>(steps))); bit-- > 0;) {
      remainder = square(remainder);
      if (((steps >> bit) & 1) != 0) remainder.insert(remainder.begin(), 0);
      reduce(remainder, annihilator);
    }
    return evaluate(remainder, x);
  }

 private:
  /// The sum of a(i) * b(i) for i below `count`, reduced once where the products are small.
  Word dot(std::size_t count, auto a, auto b) const {
    const Word prime = field_.prime();
    UInt128 sum = 0;
    if (prime >> 32U == 0) {
      const auto term = [&](std::size_t i) -> Word { return a(i) * b(i); };
      const bool word_holds_four = prime < Modulus::least_wide;
      std::size_t i = 0;
      for (; word_holds_four && i + 4 <= count; i += 4)
        sum += term(i) + term(i + 1) + term(i + 2) + term(i + 3);
      for (; i < count; ++i) sum += term(i);
    } else {
      for (std::size_t i = 0; i < count; ++i) sum += multiply_mod(a(i), b(i), prime);
    }
    return field_.modulus().reduce_long(sum);
  }

  /// The sum of a[i] * b[n - i] for i from `first` to below `last`.
  Word convolve(const Words& a, const Words& b, std::size_t n, std::size_t first,
                std::size_t last) const {
    return dot(
        last - first, [&](std::size_t i) { return a[first + i]; },
        [&](std::size_t i) { return b[n - first - i]; });
  }

  void count_products(std::size_t count) const {
    constexpr std::size_t products_per_unit_of_work = 4;
    monitor_.tick(count / products_per_unit_of_work + 1);
  }

  static auto entry_of(const Words& all) {
    return [&all](std::size_t i) { return all[i]; };
  }

  [[gnu::flatten]] Words step(const Words& x) const {
    count_products(entries_ + x.size());
    Words next(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      next[i] = dot(sources_[i].size(), entry_of(weights_[i]),
                    [&](std::size_t e) { return x[sources_[i][e]]; });
    }
    return next;
  }

  /// The polynomial of the matrix, times `x`.
  Words evaluate(const Words& polynomial, const Words& x) const {
    Words sum(x.size());
    for (const Word coefficient : std::views::reverse(polynomial)) {
      sum = step(sum);
      for (std::size_t i = 0; i < x.size(); ++i) field_.add_product(sum[i], coefficient, x[i]);
    }
    return sum;
  }

  Words times(const Words& a, const Words& b) const {
    if (a.empty() || b.empty()) return {};
    count_products(a.size() * b.size());
    Words result(a.size() + b.size() - 1);
    for (std::size_t n = 0; n < result.size(); ++n) {
      const std::size_t first = n < b.size() ? 0 : n - b.size() + 1;
      result[n] = convolve(a, b, n, first, std::min(n + 1, a.size()));
    }
    return result;
  }

  /// Each product of two different terms comes twice.
  [[gnu::flatten]] Words square(const Words& a) const {
    if (a.empty()) return {};
    count_products(a.size() * a.size() / 2);
    Words result(2 * a.size() - 1);
    for (std::size_t n = 0; n < result.size(); ++n) {
      const std::size_t first = n < a.size() ? 0 : n - a.size() + 1;
      result[n] = convolve(a, a, n, first, (n + 1) / 2);
      field_.add(result[n], result[n]);
      if (n % 2 == 0) field_.add_product(result[n], a[n / 2], a[n / 2]);
    }
    return result;
  }

  /// `modulus` has the leading coefficient 1. The quotient takes the place of the higher terms.
  [[gnu::flatten]] void reduce(Words& polynomial, const Words& modulus) const {
    const std::size_t degree = modulus.size() - 1;
    if (polynomial.size() <= degree) return;
    count_products((polynomial.size() - degree) * degree);
    for (std::size_t n = polynomial.size(); n-- > 0;) {
      const std::size_t first = std::max(n + 1, degree);
      const std::size_t last = std::min(polynomial.size(), n + degree + 1);
      const Word taken = convolve(polynomial, modulus, n + degree, first, last);
      field_.add(polynomial[n], negate_mod(taken, field_.prime()));
    }
    polynomial.resize(degree);
  }

  /// Berlekamp and Massey: the minimal polynomial of a sequence, given twice its degree in terms.
  Words minimal_polynomial(const Words& terms) const {
    Words current{1};
    Words previous{1};
    Word previous_miss = 1;
    std::size_t length = 0;
    for (std::size_t n = 0, gap = 1; n < terms.size(); ++n, ++gap) {
      count_products(current.size() + previous.size());
      const Word miss = convolve(current, terms, n, 0, std::min(current.size(), length + 1));
      if (miss == 0) continue;
      Word factor = negate_mod(miss, field_.prime());
      field_.divide(factor, previous_miss);
      Words before = current;
      current.resize(std::max(current.size(), previous.size() + gap));
      for (std::size_t i = 0; i < previous.size(); ++i) {
        field_.add_product(current[i + gap], factor, previous[i]);
      }
      if (2 * length > n) continue;
      length = n + 1 - length;
      previous = std::move(before);
      previous_miss = miss;
      gap = 0;
    }
    current.resize(length + 1);
    return {current.rbegin(), current.rend()};
  }

  /// A polynomial that takes `x` to zero. A projection of the vectors to numbers may show only a
  /// factor of it, so what is left of `x` is projected again until nothing is: no luck is involved.
  Words annihilator_of(Words x) const {
    Words found{1};
    Word seed = 0;
    for (;;) {
      const auto left = std::ranges::find_if(x, [](Word entry) { return entry != 0; });
      if (left == x.end()) return found;
      Words projection(x.size());
      for (Word& entry : projection) entry = (seed = mix(seed, 1)) % field_.prime();
      if (dot(x.size(), entry_of(projection), entry_of(x)) == 0) {
        field_.add(projection[static_cast<std::size_t>(left - x.begin())], 1);
      }
      Words terms;
      for (Words y = x; terms.size() < 2 * (most_degree_ + 1 - found.size()); y = step(y)) {
        terms.push_back(dot(y.size(), entry_of(projection), entry_of(y)));
      }
      const Words factor = minimal_polynomial(terms);
      x = evaluate(factor, x);
      found = times(found, factor);
    }
  }

  Monitor& monitor_;
  WideResidues field_;
  std::vector<std::vector<Local>> sources_;
  std::vector<Words> weights_;
  std::size_t entries_ = 0;
  std::size_t most_degree_ = 0;
};

template <ResidueField F>
Line<F> apply_power(Context<F>& context, std::vector<Line<F>> rows, Line<F> x, std::int64_t steps,
                    bool forward) {
  const Recurrence::Words result =
      Recurrence(context, rows, x.size(), forward).power({x.begin(), x.end()}, steps);
  std::ranges::transform(result, x.begin(),
                         [&](std::uint64_t residue) { return context.numbers.of(residue); });
  return x;
}

}  // namespace probdp::detail
