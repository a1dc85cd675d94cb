#pragma once

#include <memory>
#include <utility>

namespace probdp::detail {

/// A share in constant data that is copied even when it is moved. So whatever holds its data this
/// way stays whole once moved from.
template <class T>
class Shared {
 public:
  Shared(std::shared_ptr<const T> data) : data_(std::move(data)) {}
  Shared(const Shared&) = default;
  Shared& operator=(const Shared&) = default;
  ~Shared() = default;

  const T& operator*() const { return *data_; }
  const T* operator->() const { return data_.get(); }

  /// Shares the same data, and points to a part of it.
  template <class Part>
  Shared<Part> part(const Part& inside) const {
    return std::shared_ptr<const Part>(data_, &inside);
  }

 private:
  std::shared_ptr<const T> data_;
};

/// A pointer that owns nothing: `x` must outlive whatever is given it.
template <class T>
std::shared_ptr<const T> borrow(const T& x) {
  return {std::shared_ptr<void>(), &x};
}

template <class T, class... Arguments>
Shared<T> share(Arguments&&... arguments) {
  return std::make_shared<const T>(std::forward<Arguments>(arguments)...);
}

}  // namespace probdp::detail
