#pragma once

#include <memory>

#include "probdp/source/table.hpp"

namespace probdp::detail {

/// Finds the place of an item in a list that its caller keeps. It holds only places and hashes, and
/// so is compiled once for every type of item.
class HashIndex {
 public:
  struct Query {
    std::uint32_t hash;
    const void* item;
    const void* list;
    /// Asked only of a place with the same hash.
    bool (*is_at)(const void* item, const void* list, Node place);
  };

  HashIndex();
  HashIndex(HashIndex&& other) noexcept;
  HashIndex& operator=(HashIndex&& other) noexcept;
  ~HashIndex();

  /// `no_node` if it has none.
  Node find(const Query& query) const;
  /// For an item that was not found.
  void add(Node place, std::uint32_t hash);

 private:
  struct Set;
  std::unique_ptr<Set> set_;  // null while it is empty
};

}  // namespace probdp::detail
