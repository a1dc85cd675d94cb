// Plain arrays of doubles, and the vector loops that every processor has for them.
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

#include "probdp/space/pages.hpp"

namespace probdp::detail {

/// Zeros whose pages the system provides only when they are written.
template <class T>
class ZeroArray {
 public:
  /// `dense` asks for large pages, which are quicker to get but wasted if little is written.
  explicit ZeroArray(std::size_t size, bool dense = false)
      : data_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))) {
    if (!data_) throw std::bad_alloc();
    if (dense) prefer_large_pages(data(), size * sizeof(T));
  }
  T* data() const { return data_.get(); }
  T& operator[](std::size_t i) const { return data()[i]; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
};

using DoublePair [[gnu::vector_size(16)]] = double;

inline DoublePair load_pair(const double* from) {
  DoublePair pair;
  std::memcpy(&pair, from, sizeof pair);
  return pair;
}

inline void store_pair(double* to, DoublePair pair) { std::memcpy(to, &pair, sizeof pair); }

/// Raises each positive entry to at least `floor`.
inline void raise_to(std::span<double> all, double floor) {
  std::size_t i = 0;
  for (; i + 2 <= all.size(); i += 2) {
    const DoublePair x = load_pair(&all[i]);
    const DoublePair least = x > 0 ? DoublePair{floor, floor} : DoublePair{};
    store_pair(&all[i], x > least ? x : least);
  }
  if (i < all.size() && all[i] > 0 && all[i] < floor) all[i] = floor;
}

inline void add_multiple(double* to, double weight, std::span<const double> from) {
  std::size_t i = 0;
  for (; i + 4 <= from.size(); i += 4) {
    store_pair(to + i, load_pair(to + i) + weight * load_pair(&from[i]));
    store_pair(to + i + 2, load_pair(to + i + 2) + weight * load_pair(&from[i + 2]));
  }
  for (; i < from.size(); ++i) to[i] += weight * from[i];
}

}  // namespace probdp::detail
