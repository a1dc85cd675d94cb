// A knight starts in a corner and never revisits a square. If it chooses uniformly among its moves,
// what is the chance that it visits every square? count_paths counts the tours, and find_path finds
// one.
#pragma once

#include <algorithm>
#include <bitset>
#include <vector>

#include "knight.hpp"

namespace probdp::problems {

template <std::size_t MostSquares = 64>
class KnightTour {
 public:
  using Squares = std::bitset<MostSquares>;
  struct State {
    Squares left;  // not yet visited
    std::size_t square;
    bool operator==(const State&) const = default;
  };

  KnightTour(int rows, int cols) {
    for (int i = 0; i < rows * cols; ++i) {
      Square& square = board_.emplace_back(Square{{i / cols, i % cols}});
      square.off_centre = std::hypot(2 * square.at[0] + 1 - rows, 2 * square.at[1] + 1 - cols);
      for (const Point<2> move : knight_moves) {
        const Point<2> to = square.at + move;
        if (!Box<Point<2>>{{0, 0}, {rows - 1, cols - 1}}.contains(to)) continue;
        square.reach.set(square.moves.emplace_back(to[0] * cols + to[1]));
      }
    }
  }

  State start() const { return {(~Squares() >> (MostSquares - board_.size())).reset(0), 0}; }

  // The order leaves the chances alone, and guides find_path. Warnsdorff's rule: first the square
  // with the fewest ways on, and of those the farthest from the centre.
  void transitions(const State& s, auto& next) const {
    std::vector<std::tuple<std::size_t, double, std::size_t>> open;
    for (const std::size_t to : board_[s.square].moves) {
      if (s.left[to]) open.emplace_back(ways(to, s.left), -board_[to].off_centre, to);
    }
    std::ranges::sort(open);
    for (const auto& [ways_on, centrality, to] : open) {
      next({Squares(s.left).reset(to), to}, Ratio{1, open.size()});
    }
  }

  // Stops as soon as a tour is hopeless. Every square but the last needs a way in and a way out.
  bool absorbing(const State& s) const {
    const Squares usable = Squares(s.left).set(s.square);
    std::size_t lacking = 0;
    for (std::size_t i = 0; i < board_.size() && lacking < 2; ++i) {
      if (s.left[i]) lacking += 2 - std::min<std::size_t>(ways(i, usable), 2);
    }
    return lacking >= 2 || ways(s.square, s.left) == 0;
  }

  bool payoff(const State& s) const { return s.left.none(); }
  std::string name(const State& s) const {
    return (std::ostringstream() << board_[s.square].at).str();
  }

 private:
  struct Square {
    Point<2> at;
    double off_centre = 0;
    std::vector<std::size_t> moves = {};
    Squares reach = {};  // the same as a set
  };

  std::size_t ways(std::size_t from, const Squares& to) const {
    return (board_[from].reach & to).count();
  }

  std::vector<Square> board_;
};

}  // namespace probdp::problems
