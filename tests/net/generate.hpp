// The one family of random models. A recipe is drawn first, with each feature on or off by itself,
// so that any two meet.
#pragma once

#include "../random.hpp"
#include "models.hpp"

namespace net {

enum class Layout : std::uint8_t {
  scattered,  // any state may lead anywhere near
  shifted,    // every state has the same row, shifted
  ladder,     // each rung is very unlikely, so that numbers underflow
};

struct Recipe {
  Form form;
  std::size_t axes = 1;
  Layout layout = Layout::scattered;
  int size = 1;             // of the box, or of one side if it is shifted
  bool cycles = false;      // else every arc leads on
  bool self_loops = false;  // or stays, if this is set
  bool restarts = false;    // the only arcs that lead back go to the start
  bool sure_steps = false;  // which make closed classes and free loops common
  bool ranges = false;
  bool extremes = false;   // weights and payoffs far from 1
  bool floating = false;   // some chances are written so
  bool proven = false;     // some have only bounds
  bool any_type = false;   // chances in all the types, and not just the usual ones
  bool zero_arcs = false;  // to a state that cannot be reached, with a reward of the other sign
  bool otherwise = false;
  bool ties = false;  // an action is the same as another, or nearly so
  bool game = false;
  bool tolls = false;  // every step costs the player, who could circle for ever
  bool several_starts = false;
  bool is_chance = false;  // payoffs are 0 or 1, and nothing is collected
  int least_payoff = 0;
  int least_reward = 0;
  int most_reward = 0;
  int reward_rarity = 1;
  int least_moves = 1;
  bool whole_rewards = true;
};

inline Recipe random_recipe(Random& random, Form form, std::size_t axes) {
  Recipe recipe{.form = form, .axes = axes};
  if (random.one_in(20) && axes < 3) recipe.layout = Layout::ladder;
  if (form.moves ? recipe.layout != Layout::ladder
                 : !form.choices && random.one_in(form.box ? 4 : 10))
    recipe.layout = Layout::shifted;
  recipe.size = random.one_in(30) ? random.between(8, 24) : random.between(1, 7);
  if (recipe.layout == Layout::ladder) recipe.size = random.between(17, 26);
  if (recipe.layout == Layout::shifted)
    recipe.size = random.between(1, std::array{16, form.moves ? 4 : 2, 2}.at(axes - 1));
  recipe.cycles = !random.one_in(4);
  recipe.self_loops = recipe.cycles || random.one_in(2);
  recipe.sure_steps = random.one_in(3);
  recipe.ranges = random.one_in(3);
  recipe.extremes = random.one_in(4);
  recipe.floating = random.one_in(4);
  recipe.proven = !recipe.floating && random.one_in(form.proven ? 2 : 10);
  recipe.any_type = random.one_in(3);
  recipe.zero_arcs = random.one_in(3);
  recipe.otherwise = random.one_in(2);
  recipe.ties = random.one_in(3);
  recipe.game = random.one_in(4);
  recipe.several_starts = random.one_in(3);
  recipe.least_payoff = random.one_of({0, 0, -3});
  std::tie(recipe.least_reward, recipe.most_reward) =
      random.one_of({std::pair(0, 0), {0, 3}, {0, 3}, {-3, 0}, {-3, 3}});
  recipe.reward_rarity = random.one_of({1, 3, 8});
  recipe.is_chance = recipe.least_reward == recipe.most_reward && !random.one_in(3);
  recipe.whole_rewards = !random.one_in(3);
  recipe.restarts = recipe.cycles && recipe.layout == Layout::scattered && random.one_in(4);
  recipe.tolls = form.choices && recipe.cycles && !recipe.restarts && random.one_in(5);
  if (recipe.tolls) {
    recipe.sure_steps = true;
    recipe.game = false;
    std::tie(recipe.least_reward, recipe.most_reward) = std::pair(1, 3);
    recipe.reward_rarity = 1;
  }
  return recipe;
}

inline Ratio random_discount(Random& random) {
  return random.one_of<Ratio>(
      {{0, 1}, {1, 2}, {1, 2}, {9, 10}, {9, 10}, {999'999, 1'000'000}, {1, 1}});
}

class Generator {
 public:
  Generator(Random& random, const Recipe& recipe) : random_(random), recipe_(recipe) {}

  Tables run() {
    tables_.lost_bits = random_.one_of({0, 10, 30});
    has_shifted_rows() ? lay_out_shifted() : lay_out_lines();
    const int size = tables_.grid.size();
    const Objective usual = recipe_.tolls ? Objective::minimize : random_objective();
    for (int s = 0; s < size; ++s) {
      tables_.wants.push_back(recipe_.game ? random_objective() : usual);
      tables_.payoffs.push_back(payoff(s));
    }
    tables_.rows.push_back(List<List<Row>>::of_size(size));
    has_shifted_rows() ? fill_shifted() : fill_lines();
    if (recipe_.form.timed) add_second_phase();
    add_starts();
    tables_.shortcuts = List<std::optional<Bounds>>::of_size(size);
    tables_.may_expand = List<bool>::of_size(size, true);
    // On a ladder, the event is as unlikely as the top.
    const int rarity = random_.between(1, 3);
    for (int s = 0; s < size; ++s)
      tables_.event.push_back(is_ladder() ? tables_.payoffs[s] != 0 : random_.one_in(rarity));
    if (recipe_.form.discounted && !(recipe_.form.given && random_.one_in(2)))
      tables_.discount = random_discount(random_);
    return tables_;
  }

 private:
  /// The oracle tries every policy.
  static constexpr int most_policies = 24;
  /// The longest move along an axis.
  static constexpr int reach = 2;

  bool is_ladder() const { return recipe_.layout == Layout::ladder; }
  bool has_shifted_rows() const { return recipe_.form.moves || recipe_.layout == Layout::shifted; }
  Objective random_objective() {
    return random_.one_of({Objective::maximize, Objective::minimize});
  }

  /// The live states come first, then one that only zero arcs lead to, then absorbing ones.
  void lay_out_lines() {
    Grid& grid = tables_.grid;
    const int size = recipe_.size + 1 + (recipe_.ranges ? random_.between(3, 24) : 3);
    const int columns = recipe_.axes == 1 ? size : random_.between(3, 24);
    grid.extent = {1, (size - 1) / columns + 1, columns};
    grid.origin = {0, recipe_.axes == 1 ? 0 : -1, -random_.between(0, 9)};
    grid.box_last = {0, recipe_.size / columns, std::min(recipe_.size, columns - 1)};
  }

  void lay_out_shifted() {
    Grid& grid = tables_.grid;
    for (std::size_t i = 3 - recipe_.axes; i < 3; ++i) {
      int side = random_.between((recipe_.size + 1) / 2, recipe_.size);
      if (is_ladder()) side = i == 2 ? recipe_.size : 1;
      // Long enough for neighbours to share a row.
      if (i == 2 && !recipe_.form.moves && recipe_.axes == 2 && !is_ladder()) side += 14;
      grid.extent.at(i) = side + 2 * reach;
      grid.origin.at(i) = random_.between(-5, 5);
      grid.box_first.at(i) = reach;
      grid.box_last.at(i) = reach + side - 1;
    }
  }

  Ratio payoff(int state) {
    if (is_ladder()) {  // paid only at the top
      const int top = has_shifted_rows() ? tables_.grid.box_last[2] : recipe_.size;
      const bool is_top =
          has_shifted_rows() ? tables_.grid.cell(state)[2] >= top : state == top + 1;
      return is_top ? Ratio{random_.between(1, 3), 3} : Ratio();
    }
    if (recipe_.is_chance) return Ratio(random_.one_in(3) ? 0 : 1);
    const std::int64_t top = random_.between(recipe_.least_payoff, 4);
    if (!recipe_.extremes || !random_.one_in(6)) return {top, 3};
    return random_.one_in(2) ? Ratio{top, extreme()} : Ratio(top * extreme());
  }

  std::int64_t extreme() { return std::int64_t{1} << random_.between(10, 56); }

  Ratio reward() {
    if (is_ladder() || !random_.one_in(recipe_.reward_rarity)) return {};
    return {random_.between(recipe_.least_reward, recipe_.most_reward),
            recipe_.whole_rewards ? 1 : random_.between(1, 3)};
  }

  Rational weight() {
    return recipe_.extremes && random_.one_in(4) ? extreme() : random_.between(1, 9);
  }

  /// Against a weight of 1 for all the rest.
  Rational rung_weight() {
    const int bits = recipe_.any_type && random_.one_in(9) ? 400 : random_.between(55, 61);
    return 1 / Rational(pow(detail::Integer(2), static_cast<unsigned>(bits)) - 1);
  }

  /// Picks the type of a chance, and rounds it to that.
  void write_chance(Arc& arc, bool may_be_single) {
    const bool fits = denominator(arc.chance) <= std::numeric_limits<std::int64_t>::max();
    if (fits) {
      arc.as_ratio = {numerator(arc.chance).convert_to<std::int64_t>(),
                      denominator(arc.chance).convert_to<std::int64_t>()};
    }
    arc.written =
        fits && !(recipe_.any_type && random_.one_in(3)) ? Written::ratio : Written::rational;
    if (recipe_.proven && arc.chance != 0 && !random_.one_in(3)) {
      arc.written = Written::proven;
      arc.as_proven = blurred(arc.chance, tables_.lost_bits);
    }
    if (!recipe_.floating || (recipe_.any_type && random_.one_in(3))) return;
    arc.written = Written::real;
    if (recipe_.any_type) {
      arc.written =
          random_.one_of({Written::single, Written::real, Written::extended, Written::big_float});
    }
    if (arc.written == Written::single && !may_be_single) arc.written = Written::real;
    arc.as_real = arc.chance.convert_to<double>();
    if (arc.written == Written::single) arc.as_real = static_cast<float>(arc.as_real);
    arc.chance = arc.as_real;
  }

  /// From arcs with weights in place of chances.
  Row finish(List<Arc> arcs, bool may_have_otherwise) {
    Rational total;
    for (const Arc& arc : arcs) total += arc.chance;
    for (Arc& arc : arcs) arc.chance /= total;
    Row row;
    const bool has_otherwise = may_have_otherwise && recipe_.otherwise && random_.one_in(2);
    if (has_otherwise && arcs.back().first == arcs.back().last && random_.one_in(2)) {
      row.otherwise = arcs.back();
      arcs.pop_back();
    } else if (has_otherwise) {
      // It gets nothing, or in floating point perhaps some dust, which must lead somewhere legal.
      row.otherwise = recipe_.floating || recipe_.proven ? Arc{arcs.back().first, arcs.back().first}
                                                         : zero_arc();
      if (recipe_.floating && !has_shifted_rows() && recipe_.cycles) row.otherwise = zero_arc();
    }
    // A float misses by too much for anything but a large otherwise() to make up.
    const bool may_be_single = row.otherwise && row.otherwise->chance > Ratio{1, 100};
    for (Arc& arc : arcs) write_chance(arc, may_be_single);
    row.arcs = std::move(arcs);
    return row;
  }

  static Row sure_step(int to) {
    return {{{.first = to, .last = to, .chance = 1, .as_ratio = Ratio(1)}}};
  }

  Arc zero_arc() {
    const int to = has_shifted_rows() ? 0 : recipe_.size;
    return {to, to, 0, Ratio(recipe_.most_reward > 0 ? -5 : 5)};
  }

  Arc scattered_arc(int from) {
    const int onward = from + (recipe_.self_loops ? 0 : 1);
    if (recipe_.restarts && random_.one_in(5)) return {0, 0, weight(), reward()};
    const bool leads_back = recipe_.cycles && !recipe_.restarts;
    int first = random_.between(leads_back ? std::max(from - 6, 0) : onward, from + 3);
    if (first >= recipe_.size) first = random_.between(recipe_.size + 1, tables_.grid.size() - 1);
    if (!recipe_.ranges || !random_.one_in(3)) return {first, first, weight(), reward()};
    const int line_end = first - first % tables_.grid.extent[2] + tables_.grid.extent[2] - 1;
    return {first, std::min(first + random_.between(0, 24), line_end), weight()};
  }

  Row scattered_row(int from) {
    List<Arc> arcs;
    if (is_ladder()) {
      const int up = from + (from + 1 == recipe_.size ? 2 : 1);
      const int down = recipe_.self_loops && random_.one_in(2) ? from : recipe_.size + 2;
      const int other = recipe_.cycles ? std::max(from - 1, 0) : down;
      arcs = {{up, up, rung_weight()}, {other, other, Ratio{1, 2}}, {down, down, Ratio{1, 2}}};
    } else {
      const int count = recipe_.sure_steps && random_.one_in(2) ? 1 : random_.between(1, 4);
      while (arcs.count() < count) arcs.push_back(scattered_arc(from));
    }
    if (recipe_.zero_arcs && random_.one_in(2)) arcs.insert(arcs.begin(), zero_arc());
    Row row = finish(std::move(arcs), true);
    row.reward = reward();
    return row;
  }

  /// The same chances in another order and other pieces, which round differently; at times with a
  /// difference that no double can show.
  Row tied_with(Row row) {
    if (row.arcs.empty() || row.arcs[0].written > Written::rational) return row;
    Arc piece = row.arcs[0];
    piece.chance *= Ratio{random_.between(1, 9), 10};
    row.arcs[0].chance -= piece.chance;
    if (piece.first == piece.last && recipe_.most_reward > 0 && random_.one_in(3)) {
      piece.reward += Ratio{1, std::int64_t{1} << 58};
    }
    row.arcs[0].written = piece.written = Written::rational;
    row.arcs.push_back(piece);
    return row;
  }

  void fill_lines() {
    int policies = 1;
    for (int s = 0; s <= recipe_.size; ++s) {
      if (s > 0 && s < recipe_.size && !is_ladder() && random_.one_in(12)) continue;
      List<Row>& actions = tables_.rows[0][s];
      int count = recipe_.form.choices ? random_.between(1, 3) : 1;
      if (policies * count > (recipe_.size > 7 ? 4 : most_policies) || s == recipe_.size) count = 1;
      policies *= count;
      while (actions.count() < count) {
        const bool tied = !actions.empty() && recipe_.ties && random_.one_in(2);
        actions.push_back(tied ? tied_with(actions.back()) : scattered_row(s));
      }
      if (count > 1 && random_.one_in(2)) std::ranges::reverse(actions);
    }
    if (is_ladder()) tables_.rows[0][recipe_.size] = {sure_step(recipe_.size + 2)};
  }

  /// In a chequered model every move changes colour.
  Cell random_offset(std::size_t axes, bool chequered) {
    for (;;) {
      Cell offset{};
      for (std::size_t i = 3 - axes; i < 3; ++i) offset.at(i) = random_.between(-reach, reach);
      const bool leads_on =
          recipe_.cycles || offset > Cell{} || (recipe_.self_loops && offset == Cell{});
      if (leads_on && (!chequered || (offset[0] + offset[1] + offset[2]) % 2 != 0)) return offset;
    }
  }

  void draw_moves() {
    List<Arc> arcs;
    if (is_ladder()) {
      tables_.offsets = {{0, 0, 1}, {0, 0, recipe_.cycles ? random_.between(-1, 0) : 0}};
      arcs = {{.chance = rung_weight()}, {.chance = 1}};
    } else {
      const bool chequered = random_.one_in(3);
      const bool along_lines = !recipe_.form.moves && !random_.one_in(4);
      for (int count = random_.between(recipe_.least_moves, 4); count > 0; --count) {
        tables_.offsets.push_back(random_offset(along_lines ? 1 : recipe_.axes, chequered));
        arcs.push_back(
            {.chance = recipe_.zero_arcs && !arcs.empty() && random_.one_in(3) ? 0 : weight()});
      }
    }
    tables_.moves = finish(std::move(arcs), false);
  }

  void fill_shifted() {
    draw_moves();
    const Grid& grid = tables_.grid;
    const int holes = is_ladder() || random_.one_in(2) ? 1'000'000 : 7;
    const std::optional<Ratio> same_reward =
        random_.one_in(2) ? std::optional(reward()) : std::nullopt;
    const Box<Cell> box{grid.box_first, grid.box_last};
    for (int s = 0; s < grid.size(); ++s) {
      if (!box.contains(grid.cell(s)) || random_.one_in(holes)) continue;
      Row row = tables_.moves;
      row.reward = same_reward ? *same_reward : reward();
      for (int i = 0; i < row.arcs.count(); ++i)
        row.arcs[i].first = row.arcs[i].last = s + grid.number(tables_.offsets[i]);
      tables_.rows[0][s] = {row};
    }
  }

  /// The rewards of states stay, as the trait gives them no step.
  void add_second_phase() {
    List<List<Row>> phase = tables_.rows[0];
    for (int s = 0; s < phase.count() && !has_shifted_rows(); ++s) {
      for (Row& row : phase[s]) {
        const Ratio reward = row.reward;
        if (s != recipe_.size && random_.one_in(2)) row = scattered_row(s);
        row.reward = reward;
      }
    }
    tables_.rows.push_back(phase);
  }

  int random_start() {
    if (recipe_.restarts) return 0;
    if (!has_shifted_rows()) return random_.one_in(2) ? 0 : random_.between(0, recipe_.size - 1);
    const Grid& grid = tables_.grid;
    Cell at = grid.box_first;
    for (std::size_t i = 0; i < 3; ++i) {
      if (!is_ladder() || random_.one_in(4))
        at.at(i) = random_.between(at.at(i), grid.box_last.at(i));
    }
    return grid.number(at);
  }

  void add_starts() {
    List<Arc> arcs;
    for (int count = recipe_.several_starts ? random_.between(2, 3) : 1; count > 0; --count) {
      const int first = random_start();
      const int room = tables_.grid.extent[2] - 1 - first % tables_.grid.extent[2];
      const bool is_range = recipe_.several_starts && recipe_.ranges && random_.one_in(2);
      arcs.push_back(
          {first, first + (is_range ? random_.between(0, std::min(room, 9)) : 0), weight()});
    }
    tables_.starts = arcs.size() == 1 ? sure_step(arcs[0].first) : finish(std::move(arcs), true);
    if (tables_.starts.otherwise) tables_.starts.otherwise->reward = {};
  }

  Random& random_;
  Recipe recipe_;
  Tables tables_;
};

inline Tables random_tables(Random& random, const Recipe& recipe) {
  return Generator(random, recipe).run();
}

}  // namespace net
