// Gives each Python object that is a state its Node.
#pragma once

#include "interpreter.hpp"
#include "probdp/source/discovered.hpp"
#include "probdp/source/range.hpp"

namespace probdp::python {

/// First come the cells of the flat box, then the sink, and then states as they are met. All but
/// `size`, `bytes` and `find_on_line` need the lock.
class States {
 public:
  explicit States(nb::handle cells);

  std::size_t size() const { return size_; }
  std::size_t bytes() const;
  nb::handle operator[](Node node) const { return PyList_GET_ITEM(objects_.ptr(), node); }
  /// By node, with None for the sink.
  const nb::list& objects() const { return objects_; }

  Node insert(nb::handle state);

  /// `next.uniform(first, last)` in a row of the state `from`, which is None for the starts.
  Range range_of(nb::handle first, nb::handle last, nb::handle from);
  /// `no_node` unless it was inserted by the next.
  Node find_on_line(Node line, Coordinate position) const;
  Node insert_on_line(Node line, Coordinate position);

 private:
  using LinePlace = std::array<Coordinate, 2>;

  void append(nb::handle state);

  nb::list objects_;
  std::size_t size_ = 0;
  HashIndex index_;
  std::size_t object_bytes_ = 0;

  nb::dict line_numbers_;
  nb::list lines_;
  Discovered<LinePlace> line_places_;
  std::vector<Node> nodes_on_lines_;  // by the number of the place
};

}  // namespace probdp::python
