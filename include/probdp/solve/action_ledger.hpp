// Collects the value of each action of each state.
#pragma once

#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// A state's actions are added together, in the order offered.
template <Field F>
class ActionLedger {
 public:
  explicit ActionLedger(Context<F>& context)
      : monitor_(context.monitor), values_(std::make_shared<Values<F>>(context.field)) {}

  void add(Node state, typename F::Value value) {
    values_->set(next_place(state), std::move(value));
  }

  /// With a chance of both, it has no value.
  void add_infinite(Node state, bool plus, bool minus) {
    const Node place = next_place(state);
    if (plus != minus) values_->set_infinite(place, infinity_of(plus ? 1 : -1));
  }

  std::size_t bytes() const { return places_.bytes() + values_->bytes(); }
  ActionValues take() { return {std::move(places_), std::move(values_)}; }

 private:
  Node next_place(Node state) {
    if (is_sum(count_)) reject_edge_count();
    monitor_.tick(1, [&] { return bytes(); });
    RowSpan& span = places_[state];
    if (span.size() == 0) span.first = count_;
    span.last = ++count_;
    return span.last - 1;
  }

  Monitor& monitor_;
  std::shared_ptr<Values<F>> values_;
  Table<RowSpan> places_;
  Node count_ = 0;
};

}  // namespace probdp::detail
