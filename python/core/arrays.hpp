// NumPy arrays of one axis.
#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <vector>

#include "interpreter.hpp"

namespace probdp::python {

template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> items_in(const Array<T>& array) {
  return {array.data(), array.size()};
}

/// It takes the items with no copy.
template <class T>
nb::object array_of(std::vector<T> items) {
  auto owned = std::make_unique<std::vector<T>>(std::move(items));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  std::vector<T>& kept = *owned.release();
  return nb::cast(nb::ndarray<nb::numpy, T, nb::ndim<1>>(kept.data(), {kept.size()}, owner));
}

}  // namespace probdp::python
