#pragma once

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "probdp/source/pages.hpp"
#include "probdp/source/pulse.hpp"

namespace probdp::detail {

/// A vector of plain data that grows in place, where the system can move pages without copying
/// them. So it never holds its contents twice. Adding an item takes a few instructions and no call.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  Buffer() = default;
  /// Zeros, most of which are to be written.
  explicit Buffer(std::size_t count)
      : first_(static_cast<T*>(allocate_zeros(count * sizeof(T), true))),
        last_(first_ + count),
        limit_(last_) {}
  // These two delegate, so that the destructor runs if the copy is cancelled.
  Buffer(std::initializer_list<T> items) : Buffer() { copy(items); }
  Buffer(const Buffer& other) : Buffer() { copy(other); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(const Buffer& other) {
    if (this != &other) copy(other);
    return *this;
  }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(static_cast<void*>(first_)); }

  std::size_t size() const { return static_cast<std::size_t>(last_ - first_); }
  bool empty() const { return last_ == first_; }
  std::size_t bytes() const { return size() * sizeof(T); }
  /// With what it has held before, or is ready for.
  std::size_t room_bytes() const { return room() * sizeof(T); }
  T* begin() const { return first_; }
  T* end() const { return last_; }
  T& operator[](std::size_t i) const { return first_[i]; }
  T& back() const { return last_[-1]; }

  [[gnu::always_inline]] void push_back(T item) {
    if (last_ == limit_) [[unlikely]] {
      grow(size() + 1);
    }
    std::construct_at(last_++, item);
  }
  void pop_back() { --last_; }
  void clear() { last_ = first_; }
  void shrink(std::size_t count) { last_ = first_ + count; }

  void reserve(std::size_t count) {
    if (count > room()) grow(count);
  }

  /// New items are zeros.
  void resize(std::size_t count) {
    if (count > room()) grow_and_touch(count);
    if (count > size()) std::uninitialized_value_construct(last_, first_ + count);
    shrink(count);
  }
  void assign(std::size_t count, T item) {
    resize(count);
    std::fill(first_, last_, item);
  }

  /// Gives back the memory of a large buffer that is mostly empty.
  void release_spare() {
    constexpr std::size_t large = (std::size_t{1} << 22U) / sizeof(T);
    if (room() > large && size() < room() / 4) grow(0);
  }

 private:
  /// As much as the allocator keeps at hand.
  static constexpr std::size_t first_bytes = 960;

  std::size_t room() const { return static_cast<std::size_t>(limit_ - first_); }

  void copy(const auto& items) {
    clear();
    if (items.size() > room()) grow_and_touch(items.size());
    last_ = std::uninitialized_copy(items.begin(), items.end(), first_);
  }

  void swap(Buffer& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    std::swap(limit_, other.limit_);
  }

  [[gnu::noinline, gnu::cold]] void grow(std::size_t least) {
    const std::size_t count = size();
    const std::size_t wanted = std::max(least, count + count / 2 + first_bytes / sizeof(T) + 1);
    first_ = static_cast<T*>(
        reallocate(static_cast<void*>(first_), wanted * sizeof(T), wanted == least));
    last_ = first_ + count;
    limit_ = first_ + wanted;
  }

  /// The system provides each page when it is first written, which for gigabytes takes seconds. So
  /// that is done here, where a solve can be cancelled meanwhile.
  [[gnu::noinline, gnu::cold]] void grow_and_touch(std::size_t count) {
    grow(count);
    touch_pages(static_cast<void*>(last_), (count - size()) * sizeof(T));
  }

  T* first_ = nullptr;
  T* last_ = nullptr;
  T* limit_ = nullptr;
};

template <class T>
struct StackType : std::type_identity<std::vector<T>> {};
template <class T>
  requires std::is_trivially_copyable_v<T> && (alignof(T) <= alignof(std::max_align_t))
struct StackType<T> : std::type_identity<Buffer<T>> {};

/// A Buffer where T allows one.
template <class T>
using Stack = typename StackType<T>::type;

}  // namespace probdp::detail
