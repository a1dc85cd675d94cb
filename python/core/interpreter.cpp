#include "interpreter.hpp"

#include <unistd.h>

namespace probdp::python {
namespace {

struct ThreadLock {
  PyThreadState* released = nullptr;  // set while this thread does not hold the lock
  int depth = 0;                      // of the InPython that live within the innermost Solving
  Solving* solving = nullptr;

  void take() {
    if (released == nullptr) return;
    // At exit, Python ends a daemon thread that asks for the lock by unwinding its stack. That
    // would free Python objects with no lock, so the thread waits for the end here.
    struct WaitIfUnwound {
      bool has_returned = false;
      ~WaitIfUnwound() {
        while (!has_returned) pause();
      }
    } guard;
    PyEval_RestoreThread(std::exchange(released, nullptr));
    guard.has_returned = true;
  }

  void release() {
    if (released == nullptr && depth == 0) released = PyEval_SaveThread();
  }
};

thread_local ThreadLock thread_lock;

bool holds(nb::handle a, nb::handle b, int relation) {
  const int answer = PyObject_RichCompareBool(a.ptr(), b.ptr(), relation);
  if (answer < 0) throw nb::python_error();
  return answer != 0;
}

void raise(nb::handle kind, std::string_view message) {
  const nb::object text = package().reworded(
      nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace"));
  PyErr_SetObject(kind.ptr(), text.ptr());
}

}  // namespace

InPython::InPython() {
  thread_lock.take();
  ++thread_lock.depth;
}

InPython::~InPython() { --thread_lock.depth; }

Solving::Solving(nb::handle watch)
    : watch_(watch.is_none() ? nb::handle() : watch),
      outer_(std::exchange(thread_lock.solving, this)),
      outer_depth_(std::exchange(thread_lock.depth, 0)),
      pulse_([this] {
        if (!beat(progress_)) throw Cancelled();
      }) {
  thread_lock.release();
}

Solving::~Solving() {
  thread_lock.take();
  thread_lock.depth = outer_depth_;
  thread_lock.solving = outer_;
}

bool Solving::beat(const Progress& progress) {
  Solving& own = *thread_lock.solving;
  own.progress_ = progress;
  if (std::chrono::steady_clock::now() >= own.next_look_ && !own.look_around()) return false;
  thread_lock.release();
  return true;
}

bool Solving::look_around() {
  // Too short for a person to notice, and ten times as long as a wait for the lock.
  constexpr std::chrono::milliseconds between_looks{50};
  const InPython lock;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  const bool goes_on =
      !watch_.is_valid() || is_true(watch_(progress_.states, progress_.step, progress_.steps));
  next_look_ = std::chrono::steady_clock::now() + between_looks;
  return goes_on;
}

Held::Held(const Held& other) : object_(other.object_) {
  const InPython lock;
  object_.inc_ref();
}

Held::~Held() {
  if (!object_.is_valid()) return;
  const InPython lock;
  object_.dec_ref();
}

std::weak_ordering Held::operator<=>(const Held& other) const {
  const InPython lock;
  if (holds(object_, other.object_, Py_EQ)) return std::weak_ordering::equivalent;
  try {
    if (holds(object_, other.object_, Py_LT)) return std::weak_ordering::less;
    if (holds(other.object_, object_, Py_LT)) return std::weak_ordering::greater;
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  throw Error("the values of a distribution need an order, but " + repr_of(object_) + " and " +
              repr_of(other.object_) + " have none; use numbers, text or tuples of those");
}

bool is_true(nb::handle x) {
  const int truth = PyObject_IsTrue(x.ptr());
  if (truth < 0) throw nb::python_error();
  return truth != 0;
}

std::string repr_of(nb::handle x) { return text_of(nb::repr(x)); }

std::string text_of(nb::handle x) {
  const auto bytes = nb::cast<nb::bytes>(nb::str(x).attr("encode")("utf-8", "backslashreplace"));
  return {bytes.c_str(), bytes.size()};
}

const Package& package() {
  const auto imported = [](const char* module, const char* name) {
    return nb::getattr(nb::module_::import_(module), name).release();
  };
  static const Package all{.error = imported("probdp._errors", "Error"),
                           .limit_error = imported("probdp._errors", "LimitError"),
                           .cancelled = imported("probdp._errors", "Cancelled"),
                           .reworded = imported("probdp._errors", "reworded"),
                           .fraction = imported("fractions", "Fraction"),
                           .decimal = imported("decimal", "Decimal"),
                           .fraction_of = imported("probdp._numbers", "fraction_of"),
                           .plain_number = imported("probdp._numbers", "plain_number"),
                           .between = imported("probdp._numbers", "Between"),
                           .span_of = imported("probdp._lattice", "span_of"),
                           .state_on_line = imported("probdp._lattice", "state_on_line"),
                           .size_of = imported("probdp._lattice", "size_of"),
                           .numerator = PyUnicode_InternFromString("_numerator"),
                           .denominator = PyUnicode_InternFromString("_denominator")};
  return all;
}

void set_python_error(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Cancelled& error) {
    raise(package().cancelled, error.what());
  } catch (const LimitError& error) {
    raise(package().limit_error, error.what());
  } catch (const Error& error) {
    raise(package().error, error.what());
  }
}

}  // namespace probdp::python
