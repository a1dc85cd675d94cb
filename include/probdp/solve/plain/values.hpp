// The table of a direct pull: a value and its error bound for each state, and nothing else.
#pragma once

#include "probdp/solve/solution.hpp"
#include "probdp/space/arrays.hpp"

namespace probdp::detail {

class DirectValues final : public Column {
 public:
  /// All zeros until its state is met.
  struct Slot {
    double mid;
    double mark;  // 1 while the state waits for others; once it is solved, minus the radius

    bool solved() const { return std::bit_cast<std::int64_t>(mark) < 0; }
    bool waiting() const { return std::bit_cast<std::int64_t>(mark) > 0; }
    Ball<double> ball() const { return {mid, -mark}; }
    void set(Ball<double> x) { *this = {x.mid, -x.rad}; }
  };

  DirectValues(std::size_t cells, bool dense) : cells_(cells), box_(cells, dense) {}

  Slot& cell(std::uint64_t number) { return box_[number]; }

  /// Valid until the next call.
  Slot& slot(Node state) {
    if (state < cells_) return box_[state];
    if (state - cells_ >= others_.size()) [[unlikely]] {
      make_room(state);
    }
    return others_[state - cells_];
  }

  std::size_t bytes() const { return cells_ * sizeof(Slot) + others_.bytes(); }

  bool has(Node state) const override { return read(state).solved(); }
  Answer at(Node state) const override { return Balls<double>::answer(read(state).ball()); }
  std::optional<Ball<double>> ball(Node state) const override { return read(state).ball(); }

  std::vector<Node> states() const override {
    std::vector<Node> all;
    for (Node state = 0; state < cells_ + others_.size(); ++state) {
      if (has(state)) all.push_back(state);
    }
    return all;
  }

 private:
  [[gnu::noinline]] void make_room(Node state) { others_.extend(state - cells_ + 256); }

  Slot read(Node state) const {
    if (state < cells_) return box_[state];
    return state - cells_ < others_.size() ? others_[state - cells_] : Slot{};
  }

  std::size_t cells_;
  ZeroArray<Slot> box_;
  Buffer<Slot> others_;
};

}  // namespace probdp::detail
