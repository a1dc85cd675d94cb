#include "recording.hpp"

#include "probdp/source/weights.hpp"

namespace probdp::python {
namespace {

/// Nothing unless it is an int that fits a Ratio.
std::optional<std::int64_t> small_int(nb::handle x) {
  if (PyLong_Check(x.ptr()) == 0) return std::nullopt;
  int overflow = 0;
  const long whole = PyLong_AsLongAndOverflow(x.ptr(), &overflow);
  return overflow == 0 && fits_ratio(whole) ? std::optional(whole) : std::nullopt;
}

nb::handle if_given(nb::handle x) { return x.is_none() ? nb::handle() : x; }

/// `next(...)` itself. It is called for every edge, so it takes Python's own arguments, which costs
/// a third as much as a bound `__call__`.
PyObject* call_next(PyObject* self, PyObject* arguments, PyObject* keywords) {
  std::array<PyObject*, 3> given{};
  const Py_ssize_t count = PyTuple_GET_SIZE(arguments);
  if (keywords == nullptr && count >= 1 && count <= std::ssize(given)) {
    std::copy_n(PySequence_Fast_ITEMS(arguments), count, given.begin());
  } else {
    std::array<const char*, 4> names{"state", "chance", "reward", nullptr};
    if (PyArg_ParseTupleAndKeywords(arguments, keywords, "O|OO:next",
                                    const_cast<char**>(names.data()), given.data(), &given[1],
                                    &given[2]) == 0)
      return nullptr;
  }
  try {
    try {
      nb::inst_ptr<Next>(self)->edge(given[0], given[1], given[2]);
      return nb::none().release().ptr();
    } catch (const Error&) {
      set_python_error(std::current_exception());
    }
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  }
  return nullptr;
}

}  // namespace

Amount Recording::amount_of(nb::handle x, const char* what) {
  if (PyFloat_Check(x.ptr()) != 0)
    return {std::bit_cast<std::int64_t>(PyFloat_AS_DOUBLE(x.ptr())), Amount::is_double};
  if (const auto whole = small_int(x)) return {*whole, 1};
  if (x.type().is(package().fraction)) {  // its slots are far quicker to read than its properties
    const auto top = small_int(nb::getattr(x, package().numerator));
    const auto bottom = small_int(nb::getattr(x, package().denominator));
    if (top && bottom) return {*top, *bottom};
  }
  return pooled(x, what);
}

Amount Recording::pooled(nb::handle x, const char* what) {
  constexpr std::size_t most_known = 4096;
  if (const auto found = known_.find(x.ptr()); found != known_.end()) return found->second.second;
  const Given given = given_of(x, what);
  Amount amount{std::ssize(pool_), Amount::is_pooled};
  const auto take = [&](RatioParts parts) {
    amount = {parts.num, parts.den};
    return true;
  };
  if (given.kind() != Given::Kind::big || !take_apart(given.big(), take)) {
    pool_.push_back(given);
    pool_bytes_ += nb::cast<std::size_t>(package().size_of(x));
  }
  if (known_.size() == most_known) known_.clear();
  const bool may_change = PyObject_CheckBuffer(x.ptr()) != 0;  // as an array of one number may
  if (!may_change) known_.try_emplace(x.ptr(), nb::borrow(x), amount);
  return amount;
}

void Recording::forget_calls() {
  calls.clear();
  ranges.clear();
  if (pool_.empty()) return;
  pool_.clear();
  pool_bytes_ = 0;
  known_.clear();
}

std::size_t Recording::bytes() const {
  return states.bytes() + vector_bytes(calls) + vector_bytes(ranges) + vector_bytes(pool_) +
         pool_bytes_;
}

void Next::record(nb::handle next, Recording& recording, nb::handle from, nb::handle function,
                  std::initializer_list<nb::handle> arguments) {
  // A state, an action, a step and `next`, after a place that a bound method may use for `self`.
  std::array<PyObject*, 5> all{};
  std::size_t count = 0;
  for (const nb::handle argument : arguments) {
    if (argument.is_valid()) all.at(++count) = argument.ptr();
  }
  all.at(++count) = next.ptr();
  Next& own = *nb::inst_ptr<Next>(next);
  own.recording_ = &recording;
  own.from_ = from;
  const std::size_t calls_before = recording.calls.size();
  const nb::object returned = nb::steal(PyObject_Vectorcall(
      function.ptr(), &all[1], count | PY_VECTORCALL_ARGUMENTS_OFFSET, nullptr));
  own.recording_ = nullptr;
  if (!returned.is_valid()) throw nb::python_error();
  if (recording.calls.size() == calls_before && !returned.is_none() && is_true(returned)) {
    throw Error("the model returns " + repr_of(returned) +
                ", which is not read; call next(state, chance) for each successor instead");
  }
}

Recording& Next::recording() const {
  if (recording_ != nullptr) return *recording_;
  throw Error("next was kept and called later; call it only within transitions() or starts()");
}

void Next::add(Call call, nb::handle reward) {
  Recording& into = recording();
  const Amount collected = reward.is_valid() ? into.amount_of(reward, "a reward") : Amount{};
  into.calls.push_back(call);
  if (!reward.is_valid()) return;
  into.has_edge_rewards = true;
  into.calls.push_back({Call::Kind::reward, no_node, collected});
}

void Next::edge(nb::handle state, nb::handle chance, nb::handle reward) {
  Recording& into = recording();
  const Amount amount = chance.is_valid() ? into.amount_of(chance, "a chance") : Amount{1, 1};
  add({Call::Kind::edge, into.states.insert(state), amount}, reward);
}

void Next::otherwise(nb::handle state, nb::handle reward) {
  add({Call::Kind::rest, recording().states.insert(state), {}}, reward);
}

void Next::uniform(nb::handle first, nb::handle last, nb::handle total) {
  Recording& into = recording();
  const Amount amount = total.is_valid() ? into.amount_of(total, "a chance") : Amount{1, 1};
  // A range with no chance may be empty.
  if (into.with_number(amount, [](const auto& x) { return as_given(x).is_zero(); }))
    return add({Call::Kind::edge, no_node, amount}, {});
  into.ranges.push_back(into.states.range_of(first, last, from_));
  add({Call::Kind::range, static_cast<Node>(into.ranges.size() - 1), amount}, {});
}

void Next::draw(nb::handle table, nb::handle to_state) {
  nb::object pairs = nb::getattr(table, "_pairs", nb::none());
  if (pairs.is_none() && nb::hasattr(table, "_to_draw")) pairs = table.attr("_to_draw")();
  if (pairs.is_none() && nb::hasattr(table, "items")) pairs = table.attr("items")();
  if (pairs.is_none() || (to_state.is_valid() && PyCallable_Check(to_state.ptr()) == 0)) {
    throw Error(
        "next.draw takes a table of outcomes and then a function, as in "
        "next.draw(probdp.dice(2, 6), lambda roll: state + roll)");
  }
  for (const nb::handle each : pairs) {
    const nb::tuple pair(each);
    edge(to_state.is_valid() ? to_state(pair[0]) : nb::object(pair[0]), pair[1], {});
  }
}

void bind_next(nb::module_& module) {
  using nb::literals::operator""_a;
  static std::array<PyType_Slot, 2> slots{{{Py_tp_call, reinterpret_cast<void*>(call_next)}, {}}};
  nb::class_<Next>(module, "Next", nb::type_slots(slots.data()),
                   "What transitions() and starts() are given. Call next(state, chance) for each\n"
                   "successor, next(state, chance, reward) to collect on the way, and next(state)\n"
                   "for a sure step.")
      .def(
          "otherwise",
          [](Next& next, nb::handle state, nb::handle reward) {
            next.otherwise(state, if_given(reward));
          },
          "state"_a.none(), "reward"_a = nb::none(), "Go there with the chance that is left.")
      .def(
          "uniform",
          [](Next& next, nb::handle first, nb::handle last, nb::handle total) {
            next.uniform(first, last, if_given(total));
          },
          "first"_a, "last"_a, "total"_a = nb::none(),
          "Go to each state from first to last inclusive, with that chance in all.")
      .def(
          "draw",
          [](Next& next, nb::handle table, nb::handle to_state) {
            next.draw(table, if_given(to_state));
          },
          "table"_a, "to_state"_a = nb::none(),
          "Go to to_state(outcome) for each outcome of dice, a distribution or a dict of chances.");
}

}  // namespace probdp::python
