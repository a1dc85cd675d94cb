// A model with its type erased: states are Nodes, and transitions are rows. Solvers see only this,
// so each is compiled once for each field, however many models a program has.
#pragma once

#include <string>

#include <functional>

#include "probdp/number/balls.hpp"
#include "probdp/number/residues.hpp"
#include "probdp/source/marking.hpp"
#include "probdp/source/rows.hpp"

namespace probdp::detail {

class StoredRows;
class View;
template <Field F>
class Fold;

/// In doubles: in the factor, in its product with a chance, and in that with a range's width.
inline constexpr Roundings discount_roundings(3);

/// A discount as stored rows can be folded with it: see solve/discount.hpp.
struct RowDiscount {
  double goes_on;
  double ends;
  Node sink;
};

/// Nodes to read.
struct Batch {
  std::span<const Node> nodes;
  std::int64_t step;
  View& view;
  const RowDiscount* discount = nullptr;  // only for a fold of stored rows
};

/// What a model declares.
struct Shape {
  std::optional<std::int64_t> steps = std::nullopt;
  bool timed = false;
  bool choices = false;
  bool shortcut = false;
  bool payoffs = false;
  bool state_rewards = false;
  bool edge_rewards = false;
  bool moves = false;
  bool named = false;
  bool tiled = false;  // its states are a few integers, and so quick to look up
  bool box_too_large = false;

  /// The first nodes are the cells of the flat box, row by row. It may have none.
  std::size_t cells = 0;
  std::span<const std::uint64_t> extents = {};
  /// Those of the model's box, even if it is too large to be flat.
  std::span<const std::uint64_t> declared_extents = {};
  /// Null unless the model holds them, and its states are the cells.
  const StoredRows* stored_rows = nullptr;

  /// The node after the cells is no state. A discount ends runs there: see solve/discount.hpp.
  Node sink() const { return static_cast<Node>(cells); }
};

/// A cell counted from the first corner of the box; unused leading axes are 0.
using Place = std::array<std::int64_t, 3>;

/// `moves()` in a box of up to three axes.
struct Moves {
  Place extent{1, 1, 1};
  std::vector<Place> offsets = {};
  std::vector<Id> chances = {};
};

struct Cell {
  bool absorbing = false;
  Id payoff = Constants::zero;
  Id reward = Constants::zero;
};

/// Short cuts, compiled with a model; any may be null. Each stops at the first node that it cannot
/// take, and leaves that to `read_exactly`.
struct QuickReaders {
  /// These return how many they took: into a span of rows each, or into a pull's fold.
  std::size_t (*read_doubles)(const Batch&, RowsOf<double>&) = nullptr;
  std::size_t (*read_residues)(const Batch&, Modulus&, RowsOf<std::uint64_t>&) = nullptr;
  std::size_t (*fold_doubles)(const Batch&, Fold<Balls<double>>&) = nullptr;
  std::size_t (*fold_residues)(const Batch&, Fold<Residues>&) = nullptr;
  /// Expands at most so many states of the queue.
  void (*mark)(Marking&, std::size_t most, std::int64_t step, View&) = nullptr;
};

/// Reading a source changes nothing but the states that it has numbered. What is asked of it, and
/// what was seen in it, belong to a View.
class Source {
 public:
  explicit Source(const QuickReaders& quick) : quick_(quick) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  const Shape& shape() const { return shape_; }

  /// These two add to any that it has, and are for whoever makes the source. The model's `bounds`
  /// no longer hold.
  void add_discount(const Given& factor);
  void add_event(std::function<bool(Node)> event);

  /// Unset if there is none, or it is 1.
  const std::optional<Rational>& discount() const { return discount_; }
  /// Whether it came from floating point that an exact answer must refuse.
  bool discount_is_rounded() const { return discount_is_rounded_; }
  /// A loop in a file collects its discounted reward for ever, and yet runs end there. This is the
  /// source with those states absorbing, and the same nodes. It lives no longer than this one.
  /// Null unless the model is a discounted file.
  const Source* undiscounted() const { return undiscounted_.get(); }
  /// Whether it is given that runs stop in an event.
  bool has_event() const { return event_ != nullptr; }
  bool is_in_event(Node state) const { return event_ == nullptr || event_(state); }

  /// Throws for a state that is not absorbing and lies outside the box.
  virtual bool absorbing(Node state) const = 0;
  virtual Given payoff(Node state) const = 0;
  virtual bool maximizes(Node state) const = 0;
  virtual std::optional<Bounds> shortcut(Node state) const = 0;

  /// `no_node` unless the model has one `start()`.
  virtual Node only_start() const = 0;
  /// For any other model, appends one row: the distribution of the first state.
  virtual void read_starts(View& view, Rows& rows) const = 0;
  /// Appends a row for each action of a state that is not absorbing. Any fault is reported here.
  virtual void read_exactly(Node state, std::int64_t step, View& view, Rows& rows) const = 0;

  /// The next five call a quick reader, and take no node if the source lacks that one.
  std::size_t read(const Batch& batch, RowsOf<double>& rows) const {
    return quick_.read_doubles != nullptr ? quick_.read_doubles(batch, rows) : 0;
  }
  std::size_t read(const Batch& batch, Modulus& modulus, RowsOf<std::uint64_t>& rows) const {
    return quick_.read_residues != nullptr ? quick_.read_residues(batch, modulus, rows) : 0;
  }
  std::size_t fold(const Batch& batch, Fold<Balls<double>>& fold) const {
    return quick_.fold_doubles != nullptr ? quick_.fold_doubles(batch, fold) : 0;
  }
  std::size_t fold(const Batch& batch, Fold<Residues>& fold) const {
    return quick_.fold_residues != nullptr ? quick_.fold_residues(batch, fold) : 0;
  }
  void mark(Marking& marking, std::size_t most, std::int64_t step, View& view) const {
    if (quick_.mark != nullptr) quick_.mark(marking, most, step, view);
  }

  /// A state of a range.
  Node state_at(Node line, Coordinate position) const {
    return line == box_line ? static_cast<Node>(position) : state_on_line(line, position);
  }
  /// The same for one that is not on `box_line`.
  virtual Node state_on_line(Node line, Coordinate position) const = 0;

  virtual std::string name(Node state) const = 0;
  virtual std::string action_name(Node state, std::uint32_t action) const = 0;
  /// The integers that make up a state; none if it holds anything else.
  virtual std::vector<std::int64_t> position(Node state) const = 0;
  /// Whether `space()` holds the state, or the model has none.
  virtual bool in_space(Node state) const = 0;

  /// The next three need `moves()`. `probe` fills `cells` along the last axis.
  virtual std::optional<Moves> moves(View& view) const = 0;
  virtual void probe(Place first, View& view, std::span<Cell> cells) const = 0;
  virtual Node node_at(const Place& place) const = 0;
  virtual std::optional<Place> place_of(Node state) const = 0;

  /// States that had to be discovered, as no flat box holds them.
  virtual std::size_t discovered() const = 0;
  /// Whether those have so few neighbours that they are slow to look up.
  virtual bool has_scattered_states() const = 0;
  virtual std::size_t bytes() const = 0;
  /// Forgets every discovered state but these, which get new numbers.
  virtual void retain(std::span<Node> states) const = 0;
  /// How often that was done. Nodes from before the last time mean nothing.
  virtual std::uint64_t renumberings() const = 0;

 protected:
  [[noreturn]] void reject_stray(Node state, const std::string& first,
                                 const std::string& last) const;
  [[noreturn]] void reject_no_action(Node state) const;
  /// Says where a fault was met. `action` is empty without choices.
  [[noreturn]] void reject_row(const Error& fault, Node state, std::string_view action,
                               std::int64_t step) const;

  Shape shape_;
  std::shared_ptr<Source> undiscounted_;

 private:
  QuickReaders quick_;
  std::optional<Rational> discount_;
  bool discount_is_rounded_ = false;
  std::function<bool(Node)> event_;
};

}  // namespace probdp::detail
