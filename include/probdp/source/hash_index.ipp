#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "probdp/model/state.hpp"
#include "probdp/number/build.hpp"
#include "probdp/source/hash_index.hpp"

namespace probdp::detail {

struct HashIndex::Set {
  struct Entry {
    Node place;
    std::uint32_t hash;
  };
  struct Hash {
    using is_transparent = void;
    using is_avalanching = void;
    std::size_t operator()(const auto& key) const { return mix(0, key.hash); }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(Entry a, Entry b) const { return a.place == b.place; }
    bool operator()(const Query& a, Entry b) const {
      return a.hash == b.hash && a.is_at(a.item, a.list, b.place);
    }
    bool operator()(Entry a, const Query& b) const { return (*this)(b, a); }
  };

  boost::unordered_flat_set<Entry, Hash, Equal> entries;
};

PROBDP_DEFAULTED_ONCE HashIndex::HashIndex() = default;
PROBDP_DEFAULTED_ONCE HashIndex::HashIndex(HashIndex&& other) noexcept = default;
PROBDP_DEFAULTED_ONCE HashIndex& HashIndex::operator=(HashIndex&& other) noexcept = default;
PROBDP_DEFAULTED_ONCE HashIndex::~HashIndex() = default;

[[gnu::flatten]] PROBDP_COMPILED_ONCE Node HashIndex::find(const Query& query) const {
  if (!set_) return no_node;
  const auto found = set_->entries.find(query);
  return found == set_->entries.end() ? no_node : found->place;
}

PROBDP_COMPILED_ONCE void HashIndex::add(Node place, std::uint32_t hash) {
  if (!set_) set_ = std::make_unique<Set>();
  set_->entries.insert({place, hash});
}

}  // namespace probdp::detail
