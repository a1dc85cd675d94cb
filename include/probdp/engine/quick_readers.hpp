// A model's quick readers: a small one, compiled with the model for each Output that it drives.
// Outputs are described in solve/absorbing/fold.hpp.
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

/// Each function takes a view of a ModelSource<M>.
template <class M>
class QuickReader {
 public:
  using State = StateOf<M>;

  static std::size_t read_doubles(const Batch& batch, RowsOf<double>& rows) {
    return drive<RowWriter<double>>(batch, DoubleWeights(), rows, batch.view);
  }
  static std::size_t read_residues(const Batch& batch, Modulus& modulus,
                                   RowsOf<std::uint64_t>& rows) {
    return drive<RowWriter<std::uint64_t>>(batch, ResidueWeights{modulus}, rows, batch.view);
  }
  static std::size_t fold_doubles(const Batch& batch, Fold<Balls<double>>& fold) {
    return drive_fold(batch, DoubleWeights(), fold);
  }
  static std::size_t fold_residues(const Batch& batch, Fold<Residues>& fold) {
    return drive_fold(batch, ResidueWeights{fold.numbers.field.modulus()}, fold);
  }
  static void mark(Marking& marking, std::size_t most, std::int64_t step, View& view) {
    const std::size_t count =
        drive_nodes<Marker>(marking.upcoming(most), {{}, step, view}, NoWeights(), marking, view);
    marking.next += count;
  }

 private:
  template <Field F>
  static std::size_t drive_fold(const Batch& batch, auto weights, Fold<F>& fold) {
    return fold.cycle == nullptr ? drive<Evaluation<F>>(batch, weights, fold)
                                 : drive<EquationWriter<F>>(batch, weights, fold);
  }

  template <class Output>
  static std::size_t drive(const Batch& batch, auto weights, auto&... parts) {
    return drive_nodes<Output>(batch.nodes, batch, weights, parts...);
  }

  /// Returns how many of `nodes` the Output took. The loop keeps its own copies of what it looks at
  /// most, so that they can stay in registers.
  template <class Output, class Weights>
  [[gnu::flatten, gnu::noinline]] static std::size_t drive_nodes(auto nodes, const Batch& batch,
                                                                 Weights weights, auto&... parts) {
    View& view = batch.view;
    const std::int64_t step = batch.step;
    Output output(parts...);
    QuickReading<M> reading(static_cast<const ModelSource<M>&>(view.source()), view);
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
        reading.source.stored_rows().prefetch_ahead(nodes, count);
        is_read = read_stored(node, state, output, reading, batch.discount);
      } else {
        is_read = read_rows(node, state, output, reading, read_row);
      }
      if (!is_read) [[unlikely]] {
        output.abandon_node();
        break;
      }
      if (!output.end_node()) break;
    }
    output.end_batch();
    view.note_reward(reading.rewards);
    if (reading.met_bounds) view.note_bounds();
    return count;
  }

  /// False if the model holds no rows for this state.
  static bool read_stored(Node node, const State& state, auto& output, QuickReading<M>& reading,
                          const RowDiscount* discount)
    requires stores_rows<M>
  {
    const StoredRows& rows = reading.source.stored_rows();
    const std::uint32_t count = rows.row_count(state);
    if (count == 0) return false;
    output.begin_node(node, choice_at(reading.model, state, count));
    rows.drive(state, {reading.counts_rewards, reading.counts_steps, discount}, output,
               reading.rewards);
    return true;
  }

  /// Whether a state with so many rows maximises; nothing if it has no choice.
  static std::optional<bool> choice_at([[maybe_unused]] const M& model,
                                       [[maybe_unused]] const State& state,
                                       [[maybe_unused]] std::size_t rows) {
    if constexpr (HasAction<M>) {
      if (rows > 1) return model.objective(state) == Objective::maximize;
    }
    return std::nullopt;
  }

  static bool read_rows(Node node, const State& state, auto& output,
                        [[maybe_unused]] const QuickReading<M>& reading, auto read_row) {
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = reading.source.actions(state);
      output.begin_node(node, choice_at(reading.model, state, actions.size()));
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

/// Naming a reader here is what compiles it.
template <class M, Readers Has>
inline constexpr QuickReaders quick_readers = [] {
  using Reader = QuickReader<M>;
  constexpr bool folds = Has.folds && !Timed<M> && !HasSteps<M>;
  constexpr bool folds_quickly = folds && (Has.doubles || Has.residues);
  constexpr bool is_ever_marked =
      HasSpace<M> || Timed<M> || (Tileable<StateOf<M>> && folds_quickly);
  QuickReaders readers;
  if constexpr (Has.doubles) readers.read_doubles = Reader::read_doubles;
  if constexpr (Has.residues) readers.read_residues = Reader::read_residues;
  if constexpr (Has.doubles && folds) readers.fold_doubles = Reader::fold_doubles;
  if constexpr (Has.residues && folds && !HasAction<M>)
    readers.fold_residues = Reader::fold_residues;
  if constexpr (is_ever_marked) readers.mark = Reader::mark;
  return readers;
}();

}  // namespace probdp::detail
