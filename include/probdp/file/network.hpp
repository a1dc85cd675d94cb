// The states, actions and edges of a file, in any order, with their numbers as written.
#pragma once

#include <map>

#include "probdp/file/figure.hpp"
#include "probdp/file/query.hpp"
#include "probdp/file/state_variables.hpp"
#include "probdp/io/line_reader.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/source/discovered.hpp"
#include "probdp/source/memory.hpp"
#include "probdp/source/pulse.hpp"

namespace probdp::detail {

inline constexpr std::uint64_t max_file_states = 1'000'000'000;

/// With what a solve holds for it.
inline constexpr std::size_t numbered_state_bytes = 34;

inline constexpr const char* matrix_has_no_rewards =
    "a matrix has no rewards; list the transitions with a column named reward";

/// A program that keeps its states in floating point writes 3 as 3.0 or 3.0e+00.
inline std::string canonical_name(std::string_view name) {
  if (name.size() > 2 && name.size() < 30 && name[0] <= '9' &&
      name.find_first_of(".+", 1) != std::string_view::npos) {
    const std::optional<Numeral> x = NumeralScanner(name).try_scan();
    if (x && !x->percent && !x->fraction &&
        (x->zero() || (x->top.exponent >= 0 && x->top.exponent < 19))) {
      return to_rational(*x).str();
    }
  }
  return std::string(name);
}

enum class WantedRewards : std::uint8_t { no, if_any, yes };

/// A row that is done may stop the run in a state that has rows of its own. It then leads to a twin
/// with none, which has this label, and this after its name. Both survive an export.
inline constexpr const char* done_label = "done";
inline constexpr std::string_view done_remark = " (done)";

/// The states that a question names. The last two are in order.
struct Placement {
  std::vector<Start> starts;
  std::vector<Node> targets;
  std::vector<Node> avoided;
};

/// Rows and edges are linked lists, so that nothing is sorted or copied. Index 0 ends a list. Its
/// Placement is that of the question for which it was read.
class Network : public Placement {
 public:
  using Index = std::uint32_t;

  struct Link {
    Node to = 0;
    Index next = 0;
    Figure weight = {};
  };

  /// One action of one state.
  struct Choice {
    Index first = 0;
    Index last = 0;
    Index next = 0;
    Node action = 0;
  };

  struct Choices {
    Index first = 0;
    Index last = 0;
  };

  Network(std::string its_source, const Query& query, bool keeps_rewards)
      : source(std::move(its_source)),
        wanted_rewards(keeps_rewards ? WantedRewards::if_any : WantedRewards::no),
        max_bytes_(byte_limit(query.max_bytes)) {
    if (asks_for_rewards(query.ask) || (keeps_rewards && !query.reward.empty()))
      wanted_rewards = WantedRewards::yes;
    actions.insert("");
  }

  std::string source;
  /// If none is named, states go by their numbers from `first_number`, or by their variables.
  HashedStates<std::string> names;
  /// If set, it names them, for a caller that has names of its own.
  std::function<std::string(Node)> namer;
  Node first_number = 0;
  StateVariables variables;
  /// The file's own states, and then a copy of each of `copied_starts`, for --return.
  Node size = 0;
  std::vector<Node> copied_starts;
  HashedStates<std::string> actions;
  Figures figures;
  Table<Choices> states;
  Buffer<Choice> choices{Choice{}};
  Buffer<Link> links{Link{}};
  std::map<std::string, std::vector<Node>> labels;
  bool has_choices = false;
  std::vector<std::string> notes;

  /// Where the file says that runs begin, other than by a label.
  std::string start_name;

  WantedRewards wanted_rewards;
  bool has_rewards = false;
  /// Of the one structure that was asked for.
  Table<Figure> state_rewards;
  Table<Figure> choice_rewards;
  Table<Figure> link_rewards;

  /// For checking the rows. Zeros are not kept, but count towards the rounding allowed.
  struct Zeros {
    float slack = 0;
    std::uint32_t count = 0;
  };
  Buffer<std::uint32_t> lines{0};  // of each link, if it is from a file
  Table<Zeros> zeros;              // of each choice
  bool percent_sign = false;
  bool may_hold_rates = false;  // its format has them, and it does not say that it has none
  bool is_table = false;        // from a spreadsheet, which may hold percent or be transposed

  Node own_size() const { return size - static_cast<Node>(copied_starts.size()); }
  /// The state itself, unless it is a copy.
  Node own_state(Node state) const {
    return state < own_size() ? state : copied_starts[state - own_size()];
  }

  /// The state whose twin this is, or `no_node`. For one that has the label done.
  Node twin_of(Node state) const {
    const std::string whole = name(state);
    if (!whole.ends_with(done_remark)) return no_node;
    return find(std::string_view(whole).substr(0, whole.size() - done_remark.size()));
  }

  std::string name(Node state) const {
    if (state >= own_size()) return name(own_state(state)) + " (start)";
    if (namer) return namer(state);
    if (names.size() != 0) return names.state(state);
    return variables.names.empty() ? std::to_string(first_number + state)
                                   : variables.describe(state);
  }

  /// For a message.
  std::string row_name(Node state, Index choice) const {
    const Node action = choices[choice].action;
    return "state " + in_quotes(name(state)) +
           (action == 0 ? "" : " under action " + in_quotes(actions.state(action)));
  }

  bool reads_rewards() const { return wanted_rewards != WantedRewards::no; }

  /// Throws this complaint if the question needs rewards, and the file has none.
  void require_rewards(const std::string& complaint) const {
    if (wanted_rewards == WantedRewards::yes && !has_rewards)
      throw Error(source + ": " + complaint);
  }

  Node named(std::string_view text) {
    const std::optional<std::uint64_t> number = read_index(text);
    const bool is_plain_number =
        number && *number < most_plain_number && (text[0] != '0' || text.size() == 1);
    Node unlisted = 0;
    Node& known = is_plain_number ? by_number_[static_cast<Node>(*number)] : unlisted;
    if (known != 0) return known - 1;
    const Node state = names.insert(canonical_name(text));
    known = state + 1;
    size = static_cast<Node>(names.size());
    tick();
    return state;
  }

  /// `no_node` if there is none.
  Node find(std::string_view text) const {
    if (names.size() != 0) return names.find(canonical_name(text));
    const std::optional<std::uint64_t> index = read_index(text);
    const bool is_known = index && *index >= first_number && *index - first_number < own_size();
    return is_known ? static_cast<Node>(*index - first_number) : no_node;
  }

  Index add_choice(Node state, std::string_view action = {}) {
    const auto index = static_cast<Index>(choices.size());
    choices.push_back({.action = action.empty() ? 0 : actions.insert(std::string(action))});
    Choices& list = states[state];
    has_choices = has_choices || list.first != 0;
    (list.first == 0 ? list.first : choices[list.last].next) = index;
    list.last = index;
    tick();
    return index;
  }

  /// The one choice of a state in a chain.
  Index only_choice(Node state) {
    const Index first = states[state].first;
    return first != 0 ? first : add_choice(state);
  }

  Figure figure(const Numeral& numeral, const LineReader& file, std::uint64_t line) {
    const std::optional<Figure> made = figures.make(numeral);
    if (!made) file.fail_at(line, "a number has an exponent beyond the limit of 5000; rescale it");
    if (made->pooled) reserve(0);
    return *made;
  }

  Figure weight(const Numeral& numeral, const LineReader& file, std::uint64_t line) {
    const Figure made = figure(numeral, file, line);
    if (made.negative) {
      file.fail_at(line,
                   "the probability " + with_decimal(figures.exact(made)) +
                       " is negative; give chances from 0 to 1, not rates or their differences");
    }
    percent_sign = percent_sign || made.percent;
    return made;
  }

  static void add_zero(Zeros& to, Figure zero) {
    if (zero.fraction || zero.bottom == 0) return;
    ++to.count;
    if (zero.bottom < 19) to.slack += 1 / static_cast<float>(powers_of_ten.at(zero.bottom));
  }

  /// Returns the link, or 0 for a weight of zero.
  Index add_link(Index choice, Node to, Figure its_weight, std::uint64_t line) {
    if (its_weight.zero()) {
      add_zero(zeros[choice], its_weight);
      return 0;
    }
    const auto index = static_cast<Index>(links.size());
    links.push_back({});  // filled in place: copying a whole link would wait for each of its parts
    links.back().to = to;
    links.back().weight = its_weight;
    if (line != 0) lines.push_back(static_cast<std::uint32_t>(line));
    Choice& list = choices[choice];
    (list.first == 0 ? list.first : links[list.last].next) = index;
    list.last = index;
    tick();
    return index;
  }

  /// `visit(choice)` for those that have a link.
  void for_each_choice(Node state, auto visit) const {
    for (Index c = states.get(state).first; c != 0; c = choices[c].next) {
      if (choices[c].first != 0) visit(c);
    }
  }

  [[gnu::always_inline]] void for_each_link(Index choice, auto visit) const {
    for (Index i = choices[choice].first; i != 0; i = links[i].next) visit(i, links[i]);
  }

  bool has_link(Node state) const {
    bool found = false;
    for_each_choice(state, [&](Index /*choice*/) { found = true; });
    return found;
  }

  bool has_way_out(Node state) const {
    for (Index c = states.get(state).first; c != 0; c = choices[c].next) {
      for (Index i = choices[c].first; i != 0; i = links[i].next) {
        if (links[i].to != state) return true;
      }
    }
    return false;
  }

  FigureSum sum(Index choice) const {
    FigureSum total(figures);
    for_each_link(choice, [&](Index /*i*/, const Link& link) { total.add(link.weight); });
    return total;
  }

  /// Call it for each thing stored. `held` is what a reader holds besides.
  void tick(std::size_t held = 0) {
    Pulse::at(ticks_);
    if (++ticks_ % 4096 == 0) reserve(held);
  }

  std::size_t bytes() const {
    return links.bytes() + choices.bytes() + lines.bytes() + states.bytes() + zeros.bytes() +
           names.bytes() + by_number_.bytes() + actions.bytes() + figures.bytes() +
           state_rewards.bytes() + choice_rewards.bytes() + link_rewards.bytes() +
           variables.bytes();
  }

  /// Throws unless there is room for so many bytes more.
  void reserve(std::size_t held) const {
    if (links.size() > 2 * max_file_states || choices.size() > 2 * max_file_states ||
        size > max_file_states) {
      throw LimitError(source +
                       " has more than the limit of 10^9 states or twice as many transitions");
    }
    if (held + bytes() <= max_bytes_) return;
    throw LimitError(source + " needs more memory than the limit of " + std::to_string(max_bytes_) +
                     " bytes; raise " + option_name("max_bytes"));
  }

 private:
  static constexpr std::uint64_t most_plain_number = 1U << 23U;

  /// Most names are small numbers, which are found here with no hashing: each state, plus one.
  Table<Node> by_number_;
  std::uint64_t max_bytes_;
  std::uint64_t ticks_ = 0;
};

}  // namespace probdp::detail
