#pragma once

#include <memory>
#include <utility>

namespace probdp::detail {

/// Keeps data of any type alive. Its members are compiled once, as counting owners takes much code.
class Owner {
 public:
  explicit Owner(std::shared_ptr<const void> data) noexcept;
  Owner(const Owner& other) noexcept;
  Owner& operator=(const Owner& other) noexcept;
  ~Owner();

 private:
  std::shared_ptr<const void> data_;
};

/// A share in constant data that is copied even when it is moved. So whatever holds its data this
/// way stays whole once moved from.
template <class T>
class Shared {
 public:
  Shared(std::shared_ptr<const T> data) : data_(data.get()), owner_(std::move(data)) {}

  const T& operator*() const { return *data_; }
  const T* operator->() const { return data_; }

  /// Shares the same data, and points to a part of it.
  template <class Part>
  Shared<Part> part(const Part& inside) const {
    return {inside, owner_};
  }

 private:
  template <class Other>
  friend class Shared;
  Shared(const T& data, const Owner& owner) : data_(&data), owner_(owner) {}

  const T* data_;
  Owner owner_;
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
