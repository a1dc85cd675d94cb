// The Source of a model that is written in Python.
#pragma once

#include "probdp/source/view.hpp"
#include "recording.hpp"

namespace probdp::python {

class PythonSource final : public Source {
 public:
  /// `trait` is a Trait and `grid` a Grid or None, as the package has them. Under `remembers`, the
  /// model is asked for each row only once, unless rows change with the step.
  PythonSource(nb::handle trait, nb::handle grid, bool remembers);
  PythonSource(const PythonSource&) = delete;
  PythonSource& operator=(const PythonSource&) = delete;
  ~PythonSource() override;

  // These three need the lock.
  nb::handle state(Node node) const { return recording().states[node]; }
  /// By node.
  nb::list states() const { return recording().states.objects(); }
  /// The actions of each state that has been asked for them, by node.
  nb::dict offers() const { return python_->offers; }

  /// False if it has rows, and neither they nor any member gave a payoff or a reward.
  bool has_value() const;

  bool absorbing(Node node) const override;
  Given payoff(Node node) const override;
  bool maximizes(Node node) const override;
  std::optional<Bounds> shortcut(Node node) const override;

  Node only_start() const override;
  void read_starts(View& view, Rows& rows) const override;
  void read_exactly(Node node, std::int64_t step, View& view, Rows& rows) const override;
  Node state_on_line(Node line, Coordinate position) const override;

  std::string name(Node node) const override;
  std::string action_name(Node node, std::uint32_t action) const override;
  std::vector<std::int64_t> position(Node /*node*/) const override { return {}; }
  bool in_space(Node node) const override;

  std::optional<Moves> moves(View& view) const override;
  void probe(Place first, View& view, std::span<Cell> cells) const override;
  Node node_at(const Place& place) const override;
  std::optional<Place> place_of(Node node) const override;

  std::size_t discovered() const override { return recording().states.size() - shape_.cells - 1; }
  bool has_scattered_states() const override { return true; }
  std::size_t bytes() const override;
  void retain(std::span<Node> nodes) const override;
  std::uint64_t renumberings() const override { return renumberings_; }

 private:
  /// All that must be made and destroyed under the lock. A member that the model lacks is not
  /// valid.
  struct Objects {
    nb::object start, starts, absorbing, transitions, payoff, reward, actions, maximizes, bounds;
    nb::object describe, space, grid;
    nb::object next;
    nb::dict offers;
    std::unique_ptr<Recording> recording;
  };

  /// What the model has said of a state.
  struct Known {
    static constexpr std::size_t unasked = ~std::size_t{0};

    std::size_t first_call = unasked;
    std::size_t payoff_call = unasked;
    std::uint32_t rows = 0;
    std::optional<bool> absorbing = std::nullopt;
    std::optional<bool> maximizes = std::nullopt;
  };

  Recording& recording() const { return *python_->recording; }
  Known& known(Node node) const;
  /// With no look at the box.
  bool says_absorbing(Node node) const;
  nb::list actions_of(Node node) const;
  Amount amount_from(const char* member, Node node, nb::handle given) const;
  Amount reward_of(Node node, nb::handle action) const;

  void record(Node node, std::int64_t step) const;
  /// Appends the row whose calls begin at `at`, and returns where the next begins.
  std::size_t replay(std::size_t at, View& view, Rows& rows) const;
  Id chance_id(const Call& call, View& view) const;
  Id reward_id(Amount reward, View& view) const;
  Id step_reward_id(Amount reward, View& view) const;

  std::unique_ptr<Objects> python_;
  bool remembers_;
  bool keeps_edge_rewards_ = true;
  bool reward_takes_action_ = false;
  std::vector<std::uint64_t> extents_;
  Place extent_{1, 1, 1};
  mutable std::vector<Known> known_;
  mutable bool has_rows_ = false;
  mutable std::size_t offer_bytes_ = 0;
  mutable std::uint64_t renumberings_ = 0;
};

}  // namespace probdp::python
