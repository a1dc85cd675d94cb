// A model's Source with its quick readers: a small one, compiled with the model for each Output
// that it drives. Outputs are described in solve/absorbing/fold.hpp.
#pragma once

#include "probdp/solve/absorbing/equation_writer.hpp"
#include "probdp/solve/absorbing/evaluation.hpp"
#include "probdp/source/quick_row.hpp"

namespace probdp::detail {

/// Which readers to compile.
struct Readers {
  bool doubles = false;
  bool residues = false;
  /// Those of a pull until absorption, in the same fields.
  bool folds = false;
};

template <class M, Readers Has>
class QuickSource final : public ModelSource<M> {
 public:
  using State = StateOf<M>;
  using ModelSource<M>::ModelSource;

  std::size_t read([[maybe_unused]] const Batch& batch,
                   [[maybe_unused]] RowsOf<double>& rows) const override {
    if constexpr (Has.doubles)
      return drive<RowWriter<double>>(batch, DoubleWeights(), rows, batch.view);
    return 0;
  }

  std::size_t read([[maybe_unused]] const Batch& batch, [[maybe_unused]] Modulus& modulus,
                   [[maybe_unused]] RowsOf<std::uint64_t>& rows) const override {
    if constexpr (Has.residues)
      return drive<RowWriter<std::uint64_t>>(batch, ResidueWeights{modulus}, rows, batch.view);
    return 0;
  }

  std::size_t fold([[maybe_unused]] const Batch& batch,
                   [[maybe_unused]] Fold<Balls<double>>& fold) const override {
    if constexpr (Has.doubles && folds) return drive_fold(batch, DoubleWeights(), fold);
    return 0;
  }

  std::size_t fold([[maybe_unused]] const Batch& batch,
                   [[maybe_unused]] Fold<Residues>& fold) const override {
    if constexpr (Has.residues && folds && !HasAction<M>)
      return drive_fold(batch, ResidueWeights{fold.numbers.field.modulus()}, fold);
    return 0;
  }

  void mark([[maybe_unused]] Marking& marking, [[maybe_unused]] std::size_t most,
            [[maybe_unused]] std::int64_t step, [[maybe_unused]] View& view) const override {
    if constexpr (HasSpace<M> || Timed<M> ||
                  (Tileable<State> && folds)) {  // no other model has a use for it
      const std::size_t count =
          drive_nodes<Marker>(marking.upcoming(most), step, view, NoWeights(), marking, view);
      marking.next += count;
    }
  }

 private:
  static constexpr bool folds = Has.folds && !Timed<M> && !HasSteps<M>;

  template <Field F>
  std::size_t drive_fold(const Batch& batch, auto weights, Fold<F>& fold) const {
    return fold.cycle == nullptr ? drive<Evaluation<F>>(batch, weights, fold)
                                 : drive<EquationWriter<F>>(batch, weights, fold);
  }

  template <class Output>
  std::size_t drive(const Batch& batch, auto weights, auto&... parts) const {
    return drive_nodes<Output>(batch.nodes, batch.step, batch.view, weights, parts...);
  }

  /// Returns how many of `nodes` the Output took. The loop keeps its own copies of what it looks at
  /// most, so that they can stay in registers.
  template <class Output, class Weights>
  [[gnu::flatten, gnu::noinline]] std::size_t drive_nodes(auto nodes, std::int64_t step, View& view,
                                                          Weights weights, auto&... parts) const {
    Output output(parts...);
    QuickReading<M> reading(*this, view);
    [[maybe_unused]] const auto read_row = [&](const State& state, const ActionOf<M>& action) {
      auto row = output.begin_row();
      QuickRow<M, Weights, decltype(row)> sink(reading, weights, row, state);
      if (!sink.read(action, step)) return false;
      output.end_row(row);
      return true;
    };
    std::size_t count = 0;
    for (; count < nodes.size() && !output.is_full(); ++count) {
      const Node node = nodes[count];
      if (output.skips(node)) [[unlikely]] {
        continue;
      }
      if (reading.is_stray(node)) break;
      const State state = reading.state(node);
      if (reading.model.absorbing(state)) [[unlikely]] {
        output.stop(node);
        continue;
      }
      bool is_read = false;
      if constexpr (stores_rows<M> && !std::same_as<Weights, ResidueWeights>) {
        this->stored_rows().prefetch_ahead(nodes, count);
        is_read = read_stored(node, state, output, reading);
      } else {
        is_read = read_rows(node, state, output, read_row);
      }
      if (!is_read) [[unlikely]] {
        output.abandon_node();
        break;
      }
      if (!output.end_node()) break;
    }
    output.end_batch();
    view.note_reward(reading.rewards);
    return count;
  }

  /// False if the model holds no rows for this state.
  bool read_stored(Node node, const State& state, auto& output, QuickReading<M>& reading) const
    requires stores_rows<M>
  {
    const StoredRows& rows = this->stored_rows();
    const std::uint32_t count = rows.row_count(state);
    if (count == 0) return false;
    output.begin_node(node, choice_at(state, count));
    rows.drive(state, {reading.counts_rewards, reading.counts_steps}, output, reading.rewards);
    return true;
  }

  /// Whether a state with so many rows maximises; nothing if it has no choice.
  std::optional<bool> choice_at([[maybe_unused]] const State& state,
                                [[maybe_unused]] std::size_t rows) const {
    if constexpr (HasAction<M>) {
      if (rows > 1) return this->model().objective(state) == Objective::maximize;
    }
    return std::nullopt;
  }

  bool read_rows(Node node, const State& state, auto& output, auto read_row) const {
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = this->actions(state);
      output.begin_node(node, choice_at(state, actions.size()));
      for (const auto& action : actions) {
        if (!read_row(state, action)) return false;
      }
      return !actions.empty();
    } else {
      output.begin_node(node, std::nullopt);
      return read_row(state, {});
    }
  }
};

}  // namespace probdp::detail
