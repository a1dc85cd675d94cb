#pragma once

#include <span>

#include "probdp/source/range.hpp"

namespace probdp::detail {

class Source;

/// A set of states, one bit each.
class StateSet {
 public:
  static constexpr Node word_bits = 64;

  /// `cells` are those of the flat box.
  explicit StateSet(std::size_t cells) { words_.flatten(cells / word_bits + 1); }

  /// For a loop, which can keep it in registers.
  class Inserter {
   public:
    explicit Inserter(StateSet& set) : words_(set.words_) {}
    bool insert(Node state) const {
      std::uint64_t& word = words_[state / word_bits];
      if ((word & bit(state)) != 0) return false;
      word |= bit(state);
      return true;
    }

   private:
    Table<std::uint64_t>::Access words_;
  };

  /// Whether it is new.
  bool insert(Node state) { return Inserter(*this).insert(state); }
  /// Inserts `count` states, at least one, that share a word. Returns the bits of the new ones.
  std::uint64_t insert_neighbours(Node first, Node count) {
    const std::uint64_t all = ~std::uint64_t{0} >> (word_bits - count) << first % word_bits;
    std::uint64_t& word = words_[first / word_bits];
    return all & ~std::exchange(word, word | all);
  }
  bool contains(Node state) const { return (word_of(state) & bit(state)) != 0; }
  void erase(Node state) { words_[state / word_bits] &= ~bit(state); }

  /// The bits of `state` and its neighbours.
  std::uint64_t word_of(Node state) const { return words_.get(state / word_bits); }
  static std::uint64_t bit(Node state) { return std::uint64_t{1} << state % word_bits; }

  std::size_t bytes() const { return words_.bytes(); }

 private:
  Table<std::uint64_t> words_;
};

/// The states that a search by breadth has met, and those that it has yet to expand.
class Marking {
 public:
  explicit Marking(std::size_t cells) : seen(cells) {}

  StateSet seen;
  Buffer<Node> queue;
  std::size_t next = 0;  // in the queue
  Buffer<Node> stops;    // among those that were expanded

  /// The next states of the queue, as many as it has when they are asked for, up to `most`.
  struct Upcoming {
    const Buffer<Node>& queue;
    std::size_t first;
    std::size_t most;

    std::size_t size() const { return std::min(most, queue.size() - first); }
    Node operator[](std::size_t i) const { return queue[first + i]; }
  };
  Upcoming upcoming(std::size_t most) const { return {queue, next, most}; }

  void add(Node state) {
    if (seen.insert(state)) queue.push_back(state);
  }

  /// Costs little where the range overlaps the last on its line.
  void add_range(const Run& run, const Source& source) {
    Cover& cover = run.line == box_line ? box_cover_ : covers_[run.line];
    Run& known = cover.run;
    const auto before = static_cast<std::int64_t>(known.first - run.first);
    const auto width = static_cast<std::int64_t>(run.width);
    const auto known_width = static_cast<std::int64_t>(known.width);
    if (cover.round != round_ || before > width || before < -known_width) {
      cover = {run, round_};
      return add_each(run, source);
    }
    if (before > 0) {
      add_few(run.split(static_cast<std::uint64_t>(before))[0], source);
      known = {run.line, run.first, known.width + static_cast<std::uint64_t>(before)};
    }
    if (const std::int64_t after = width - before - known_width; after > 0) {
      add_few(run.split(static_cast<std::uint64_t>(width - after))[1], source);
      known.width += static_cast<std::uint64_t>(after);
    }
  }

  /// Lets these states be met again.
  void forget(std::span<const Node> states);

  std::size_t bytes() const;

 private:
  /// States that were all added since the last `forget`.
  struct Cover {
    Run run;
    std::uint64_t round = 0;
  };

  void add_few(const Run& run, const Source& source) {
    run.width == 1 && run.line == box_line ? add(static_cast<Node>(run.first))
                                           : add_each(run, source);
  }

  void add_each(const Run& run, const Source& source);

  Cover box_cover_;
  Table<Cover> covers_;  // by line
  std::uint64_t round_ = 1;
};

}  // namespace probdp::detail
