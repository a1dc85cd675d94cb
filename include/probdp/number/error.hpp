#pragma once

#include <concepts>
#include <stdexcept>

namespace probdp {

/// Base of everything probdp throws. The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job is larger than a limit allows; the message says which limit.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// `Options::progress` returned false.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

namespace detail {

template <class...>
inline constexpr bool never = false;

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

/// The standard counts the 128-bit integers as integral only under -std=gnu++20.
template <class T>
concept Whole = std::integral<T> || std::same_as<T, Int128> || std::same_as<T, UInt128>;

}  // namespace detail
}  // namespace probdp
