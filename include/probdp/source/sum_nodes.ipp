#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "probdp/number/build.hpp"
#include "probdp/source/sum_nodes.hpp"

namespace probdp::detail {

struct SumNodes::Index {
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const Page& page) const {
      return mix(mix(page.anchor, page.line * 4ULL + underlying(page.kind)), page.base);
    }
  };

  boost::unordered_flat_map<Page, Node, Hash> numbers;
};

PROBDP_DEFAULTED_ONCE SumNodes::SumNodes() = default;
PROBDP_DEFAULTED_ONCE SumNodes::~SumNodes() = default;

PROBDP_COMPILED_ONCE void SumNodes::clear() {
  recent_ = {};
  pages_ = std::vector<Page>();
  index_.reset();
}

PROBDP_COMPILED_ONCE Node SumNodes::node(const Run& run) {
  Page page{.line = run.line};
  std::uint64_t position = run.width;
  if (run.is_block()) {
    page.anchor = run.width;
    position = run.first >> std::countr_zero(run.width);
  } else {
    page.kind = starts_aligned(run) ? Kind::prefix : Kind::suffix;
    page.anchor = page.kind == Kind::prefix ? run.first : run.first + run.width;
  }
  page.base = position - position % page_size;
  Node& recent = recent_.at(underlying(page.kind));
  if (recent >= pages_.size() || pages_[recent] != page) recent = number_of(page);
  return first_sum_node + static_cast<Node>(recent * page_size + position % page_size);
}

PROBDP_COMPILED_ONCE std::array<Run, 2> SumNodes::children(Node node) const {
  const Run whole = run(node);
  if (whole.is_block()) return whole.split(whole.width / 2);
  const std::uint64_t smallest = whole.width & (0 - whole.width);
  return whole.split(starts_aligned(whole) ? whole.width - smallest : smallest);
}

inline bool SumNodes::starts_aligned(const Run& run) {
  return (run.first & (std::bit_ceil(run.width) - 1)) == 0;
}

inline Node SumNodes::number_of(const Page& page) {
  if (!index_) index_ = std::make_unique<Index>();
  const auto [place, fresh] = index_->numbers.try_emplace(page, static_cast<Node>(pages_.size()));
  if (fresh) {
    if ((pages_.size() + 2) * page_size > first_sum_node) {
      throw LimitError("the ranges need over 2^31 partial sums; use a smaller model");
    }
    pages_.push_back(page);
  }
  return place->second;
}

}  // namespace probdp::detail
