// The state diagram of a small model, in Graphviz's DOT.
#pragma once

#include "probdp/io/decimal.hpp"
#include "probdp/io/text.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/picture/diagram.hpp"
#include "probdp/solve/listing.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

class Diagram {
 public:
  static constexpr std::uint64_t most_states = 500;

  explicit Diagram(const Problem& problem)
      : view_(*problem.source, {.question = problem.question}),
        most_(problem.options.max_states != 0 ? problem.options.max_states : most_states),
        explorer_(view_, problem.steps(), problem.options, false, most_),
        has_every_state_(problem.options.every_state) {}

  std::string draw() {
    dot_ = "digraph {\n  rankdir=LR;\n  start [shape=point];\n";
    const Rows& starts = explorer_.start();
    arrows("start", starts, starts.rows[0]);
    if (has_every_state_) explorer_.start_everywhere();
    require_readable();
    for (std::uint32_t i = 0; i < explorer_.size(); ++i) state(i);
    return dot_ + "}\n";
  }

 private:
  static std::string label(std::initializer_list<std::string> lines) {
    std::string text;
    for (const std::string& line : lines) {
      if (line.empty()) continue;
      text +=
          (text.empty() ? "" : "\\n") +
          replaced(replaced(replaced(printable(line), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
    }
    return "label=\"" + text + '"';
  }

  static std::string number(const char* before, const Rational& x) {
    if (x == 0) return "";
    const std::string exact = brief(x);
    return before + (exact.size() <= 13 ? exact : decimal(Wide(x, 64, MPFR_RNDN), 4));
  }

  void state(std::uint32_t i) {
    const Explorer::Entry entry = explorer_[i];
    const std::string id = "s" + std::to_string(i);
    const std::string name = view_.name(entry.state);
    const std::string step = view_.shape().timed ? "step " + std::to_string(entry.step) : "";
    if (explorer_.stops(i)) {
      const Rational payoff = view_.constants().middle(view_.payoff(entry.state));
      dot_ += "  " + id + " [" + label({name, step, number("pays ", payoff)}) +
              (view_.absorbing(entry.state) ? ", peripheries=2];\n" : ", style=dashed];\n");
      return;
    }
    const Rows& rows = explorer_.expand(i);
    const auto reward = [&](std::uint32_t r) {
      return number("reward ", view_.constants().middle(rows.rows[r].reward));
    };
    const bool chooses = view_.shape().choices;
    dot_ += "  " + id + " [" + label({name, step, chooses ? "" : reward(0)}) + "];\n";
    for (std::uint32_t r = 0; r < rows.size(); ++r) {
      const std::string from = chooses ? id + "_" + std::to_string(r) : id;
      if (chooses) {
        dot_ += "  " + from + " [shape=box, " +
                label({view_.source().action_name(entry.state, r), reward(r)}) + "];\n";
        dot_.append("  ").append(id).append(" -> ").append(from).append(" [arrowhead=none];\n");
      }
      arrows(from, rows, rows.rows[r]);
    }
  }

  void require_readable() const {
    if (explorer_.size() <= most_) return;
    throw LimitError("a diagram of over " + std::to_string(most_) +
                     " states cannot be read; make the model smaller, or raise " +
                     option_name("max_states"));
  }

  void arrows(const std::string& from, const Rows& rows, const Row& row) {
    require_readable();
    for (const auto& [to, chance, reward] : list_row(view_, explorer_, rows, row)) {
      dot_ += "  " + from + " -> s" + std::to_string(to) + " [" +
              label({chance == 1 ? "" : number("", chance), number("reward ", reward)}) + "];\n";
    }
  }

  View view_;
  std::uint64_t most_;
  Explorer explorer_;
  bool has_every_state_;
  std::string dot_;
};

PROBDP_COMPILED_ONCE std::string draw_diagram(const Problem& problem) {
  const Problem spelled = spelled_out(problem, Spelling::chances);
  return Diagram(spelled).draw();
}

}  // namespace probdp::detail
