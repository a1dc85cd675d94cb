#include "states.hpp"

#include "probdp/source/state_store.hpp"

namespace probdp::python {
namespace {

bool is_named_tuple(nb::handle x) {
  return PyTuple_CheckExact(x.ptr()) == 0 && PyTuple_Check(x.ptr()) != 0;
}

bool is_state_at(const void* state, const void* states, Node node) {
  const nb::handle wanted = *static_cast<const nb::handle*>(state);
  const nb::handle known = (*static_cast<const States*>(states))[node];
  const int equal = PyObject_RichCompareBool(wanted.ptr(), known.ptr(), Py_EQ);
  if (equal < 0) throw nb::python_error();
  if (equal != 0 && is_named_tuple(wanted) && is_named_tuple(known) &&
      !wanted.type().is(known.type())) {
    throw Error(
        "the states " + repr_of(wanted) + " and " + repr_of(known) +
        " are equal, as named tuples with the same fields are; make them frozen dataclasses");
  }
  return equal != 0;
}

std::uint32_t hash_of(nb::handle state) {
  const Py_hash_t hash = PyObject_Hash(state.ptr());
  if (hash != -1) return static_cast<std::uint32_t>(mix(0, static_cast<std::uint64_t>(hash)));
  nb::python_error error;
  if (!error.matches(PyExc_TypeError)) throw std::move(error);
  throw Error("a state must be hashable, and " + repr_of(state) +
              " is not. Use a tuple for a list, a frozenset for a set, and frozen=True for a "
              "dataclass");
}

}  // namespace

States::States(nb::handle cells) {
  for (const nb::handle cell : cells) insert(cell);
  append(nb::none());
}

std::size_t States::bytes() const {
  constexpr std::size_t in_list_and_index = 32;
  return size_ * in_list_and_index + object_bytes_ + line_places_.bytes() +
         vector_bytes(nodes_on_lines_);
}

Node States::insert(nb::handle state) {
  const std::uint32_t hash = hash_of(state);
  if (const Node known = index_.find({hash, &state, this, is_state_at}); known != no_node)
    return known;
  const auto node = static_cast<Node>(size_);
  if (is_sum(node)) reject_state_count();
  append(state);
  index_.add(node, hash);
  return node;
}

void States::append(nb::handle state) {
  constexpr std::size_t states_per_sample = 256;
  objects_.append(state);
  if (++size_ % states_per_sample == 0)
    object_bytes_ += states_per_sample * nb::cast<std::size_t>(package().size_of(state));
}

Range States::range_of(nb::handle first, nb::handle last, nb::handle from) {
  const nb::tuple span(package().span_of(first, last, from));
  const nb::handle line = span[0];
  const nb::int_ fresh(lines_.size());
  const nb::handle number = PyDict_SetDefault(line_numbers_.ptr(), line.ptr(), fresh.ptr());
  if (!number.is_valid()) throw nb::python_error();
  if (line_numbers_.size() > lines_.size()) lines_.append(line);

  const auto low = nb::cast<std::int64_t>(span[1]);
  const auto width = nb::cast<std::uint64_t>(span[2]);
  Range range{.run = {nb::cast<Node>(number), static_cast<Coordinate>(low), width}};
  if (span[3].is_none()) return range;
  const auto distance = nb::cast<std::int64_t>(span[3]);
  range.lies_above = distance < 0;
  range.own_place = static_cast<std::uint64_t>(distance);
  return range;
}

Node States::find_on_line(Node line, Coordinate position) const {
  const Node place = line_places_.find({line, position});
  return place == no_node ? no_node : nodes_on_lines_[place];
}

Node States::insert_on_line(Node line, Coordinate position) {
  const Node node =
      insert(package().state_on_line(lines_[line], static_cast<std::int64_t>(position)));
  line_places_.insert({line, position});
  nodes_on_lines_.push_back(node);
  return node;
}

}  // namespace probdp::python
