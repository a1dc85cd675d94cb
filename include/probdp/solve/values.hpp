// The table that a solver fills: a number for each node, beside the mark that a search leaves.
#pragma once

#include "probdp/graph/tarjan.hpp"
#include "probdp/number/residues.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

/// Only the sum of a range may hold both infinities. That is no error while a player can avoid it.
enum class Status : std::uint8_t {
  unsolved,
  plus_infinity,
  minus_infinity,
  both_infinities,
  finite
};

constexpr int infinite_sign(Status status) {
  return static_cast<int>(status == Status::plus_infinity) -
         static_cast<int>(status == Status::minus_infinity);
}
constexpr Status infinity_of(int sign) {
  return sign > 0 ? Status::plus_infinity : Status::minus_infinity;
}

/// A search is done with a mark once it is `first_closed` or more. That leaves its low 31 bits for
/// a part of a finite number, but for the last few marks: `last_closed` less any other Status.
template <Field F>
struct Entry {
  NodeMark mark = unseen;
  typename F::Value value{};

  const typename F::Value& get() const { return value; }
  void set(typename F::Value x) {
    mark = first_closed;
    value = std::move(x);
  }
};

template <>
struct Entry<Residues> {
  NodeMark mark = unseen;

  std::uint32_t get() const { return mark & ~first_closed; }
  void set(std::uint32_t x) { mark = first_closed + x; }
};

/// The mark holds the high half of the radius, rounded up: by under one part in a million. The
/// NaN that arithmetic makes has a high half below the last marks.
#pragma pack(push, 4)
template <>
struct Entry<Balls<double>> {
  NodeMark mark = unseen;
  double mid = 0;

  Ball<double> get() const {
    return {mid, std::bit_cast<double>(std::uint64_t{mark << 1U} << 31U)};
  }
  void set(Ball<double> x) {
    mark = first_closed |
           static_cast<NodeMark>((std::bit_cast<std::uint64_t>(x.rad) + ~NodeMark{0}) >> 32U);
    mid = x.mid;
  }
};
#pragma pack(pop)

template <Field F>
class Values final : public Column {
 public:
  using Value = typename F::Value;

  explicit Values(F field) : field_(std::move(field)) {}

  /// See `Table::flatten`.
  void flatten(std::size_t count, bool dense) { entries_.flatten(count, dense); }
  static constexpr std::size_t entry_bytes = sizeof(Entry<F>);

  /// The same table, for a loop that can keep this in registers.
  class Reader {
   public:
    explicit Reader(Values& values) : values_(&values), entries_(values.entries_) {}

    const Entry<F>* finite(Node node) const { return if_finite(entries_.find(node)); }
    NodeMark mark_of(Node node) const { return mark_in(entries_.find(node)); }
    NodeMark& mark(Node node) const { return entries_[node].mark; }
    void set(Node node, Value value) const {
      if constexpr (!std::is_trivially_copyable_v<Value>)
        values_->heap_bytes_ += values_->field_.heap_bytes(value);
      entries_[node].set(std::move(value));
    }

   private:
    Values* values_;
    typename Table<Entry<F>>::Access entries_;
  };
  Reader reader() { return Reader(*this); }

  /// Null unless the node has a finite number.
  const Entry<F>* finite(Node node) const { return if_finite(entries_.find(node)); }
  /// For a node that is solved; 0 if it is infinite.
  decltype(auto) operator[](Node node) const {
    static const Entry<F> zero = [] {
      Entry<F> entry;
      entry.set({});
      return entry;
    }();
    const Entry<F>* entry = finite(node);
    return (entry != nullptr ? entry : &zero)->get();
  }
  static Status status_of(NodeMark mark) {
    if (is_finite(mark)) return Status::finite;
    return mark < first_closed ? Status::unsolved : static_cast<Status>(last_closed - mark);
  }
  Status status(Node node) const { return status_of(mark_of(node)); }
  std::size_t bytes() const { return entries_.bytes() + heap_bytes_; }

  NodeMark& mark(Node node) { return entries_[node].mark; }
  NodeMark mark_of(Node node) const { return mark_in(entries_.find(node)); }

  void set(Node node, Value value) { reader().set(node, std::move(value)); }
  void erase(Node node) { mark(node) = unseen; }
  void set_infinite(Node node, Status infinity) { mark(node) = last_closed - underlying(infinity); }

  bool has(Node state) const override { return status(state) != Status::unsolved; }
  std::vector<Node> states() const override {
    return entries_.states([](const Entry<F>& x) { return status_of(x.mark) != Status::unsolved; });
  }
  Answer at(Node state) const override {
    if (const int sign = infinite_sign(status(state)); sign != 0) return Infinity{sign};
    return field_.answer((*this)[state]);
  }
  std::optional<Ball<double>> ball([[maybe_unused]] Node state) const override {
    if constexpr (std::same_as<F, Balls<double>>) {
      if (const Entry<F>* entry = finite(state)) return entry->get();
    }
    return std::nullopt;
  }
  std::vector<Node> states_wider_than([[maybe_unused]] double share) const override {
    if constexpr (BallField<F>) {
      return entries_.states([&](const Entry<F>& entry) {
        using std::abs;
        if (!is_finite(entry.mark)) return entry.mark >= first_closed;
        const Value& x = entry.get();
        return !(x.rad == 0.0 ? share > 0 : x.rad < abs(x.mid) * share);
      });
    }
    return states();
  }

 private:
  static bool is_finite(NodeMark mark) {
    return std::bit_cast<std::int32_t>(mark) < -underlying(Status::finite);
  }
  static const Entry<F>* if_finite(const Entry<F>* entry) {
    return entry != nullptr && is_finite(entry->mark) ? entry : nullptr;
  }
  static NodeMark mark_in(const Entry<F>* entry) { return entry == nullptr ? unseen : entry->mark; }

  F field_;
  Table<Entry<F>> entries_;
  std::size_t heap_bytes_ = 0;
};

}  // namespace probdp::detail
