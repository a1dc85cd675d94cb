// Shares the interpreter's lock, the GIL, between a solve and Python.
//
// A solve lets it go at its start and at each beat, and takes it when it needs Python. It does not
// let go after each call to a model: with another thread busy, each state would then wait 5 ms.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <compare>
#include <string>

#include "probdp/solve/options.hpp"

namespace probdp::python {

namespace nb = nanobind;
using namespace detail;

/// While it lives, this thread holds the lock. Any code that a solve reaches needs one before it
/// touches a Python object.
class InPython {
 public:
  InPython();
  InPython(const InPython&) = delete;
  InPython& operator=(const InPython&) = delete;
  ~InPython();
};

/// While it lives, other threads may run, and Ctrl-C is heard.
class Solving {
 public:
  /// `watch` is None, or is called with the states, the step and the step limit. If it returns
  /// False, the solve is cancelled.
  explicit Solving(nb::handle watch = nb::none());
  Solving(const Solving&) = delete;
  Solving& operator=(const Solving&) = delete;
  ~Solving();

  /// For `Options::progress`. It goes to the innermost of this thread.
  static bool beat(const Progress& progress);

 private:
  bool look_around();

  nb::handle watch_;
  Solving* outer_;
  int outer_depth_;
  Progress progress_;
  std::chrono::steady_clock::time_point next_look_;
  Pulse pulse_;
};

/// Returns `work()`, which is done while `Solving`.
auto unlocked(nb::handle watch, std::invocable auto work) {
  const Solving solving(watch);
  return work();
}

/// A Python object that a solve may copy, compare and destroy.
class Held {
 public:
  Held() = default;
  explicit Held(nb::object object) : object_(object.release()) {}
  Held(const Held& other);
  Held(Held&& other) noexcept : object_(std::exchange(other.object_, {})) {}
  Held& operator=(Held other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Held();

  nb::handle get() const { return object_; }

  /// Throws for two that have no order, as sets may not.
  std::weak_ordering operator<=>(const Held& other) const;
  bool operator==(const Held& other) const { return std::is_eq(*this <=> other); }

 private:
  nb::handle object_;
};

/// As `if` takes it.
bool is_true(nb::handle x);
std::string repr_of(nb::handle x);
std::string text_of(nb::handle x);

/// What the core uses of Python's modules and of the package's. It is first called as the core is
/// imported, and holds its references for good.
struct Package {
  nb::handle error, limit_error, cancelled, reworded;
  nb::handle fraction, decimal, fraction_of, plain_number, between;
  nb::handle span_of, state_on_line, size_of;
  nb::handle numerator, denominator;  // the names of a Fraction's slots
};
const Package& package();

/// Makes Python's exception from the one in flight, or throws it on if it is not probdp's.
void set_python_error(const std::exception_ptr& thrown);

}  // namespace probdp::python
