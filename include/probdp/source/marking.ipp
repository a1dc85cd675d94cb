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
  for (std::uint64_t i = 0; i < run.width; ++i) {
    const Node state = source.state_at(run.line, run.first + i);
    if (run.line == box_line && seen.word_of(state) == ~std::uint64_t{0}) {
      i += StateSet::word_bits - 1 - state % StateSet::word_bits;
    } else {
      add(state);
    }
  }
}

}  // namespace probdp::detail
