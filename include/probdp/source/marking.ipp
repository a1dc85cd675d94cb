#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/marking.hpp"
#include "probdp/source/source.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void Marking::forget(std::span<const Node> states) {
  for (const Node state : states) seen.erase(state);
  ++round_;
}

PROBDP_COMPILED_ONCE std::size_t Marking::bytes() const {
  return seen.bytes() + queue.bytes() + stops.bytes() + covers_.bytes();
}

PROBDP_COMPILED_ONCE void Marking::add_each(const Run& run, const Source& source) {
  if (run.line != box_line) {
    for (std::uint64_t i = 0; i < run.width; ++i) add(source.state_at(run.line, run.first + i));
    return;
  }
  const auto end = static_cast<Node>(run.first + run.width);
  for (auto state = static_cast<Node>(run.first); state < end;) {
    const Node base = state - state % StateSet::word_bits;
    const Node next_word = std::min(base + StateSet::word_bits, end);
    for (std::uint64_t fresh = seen.insert_neighbours(state, next_word - state); fresh != 0;
         fresh &= fresh - 1)
      queue.push_back(base + static_cast<Node>(std::countr_zero(fresh)));
    state = next_word;
  }
}

}  // namespace probdp::detail
