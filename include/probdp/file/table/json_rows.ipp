// The shapes in which JSON holds a chain. Each becomes a table, so that one reader serves all.
#pragma once

#include "probdp/file/table/json_rows.hpp"
#include "probdp/file/table/json_table.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

class JsonShapes {
 public:
  JsonShapes(const LineReader& file, JsonTable& table, Network& network)
      : file_(file), table_(table), network_(network) {}

  void add_chain(const JsonValue& root) {
    const JsonValue* chain = wrapped_chain(root);
    if (chain == nullptr) return add_bare(root);
    used_.insert(chain);
    if (const JsonValue* start = use(root, " start initial init initialstate startstate ", is_name))
      network_.start_name = start->text;
    add_wrapped(*chain, root);
    std::vector<std::string> unused;
    for (const JsonValue& member : root.items) {
      if (!used_.contains(&member)) unused.push_back(member.key);
    }
    if (!unused.empty()) network_.notes.push_back("keys not used: " + listed(unused));
  }

  /// One list, or several in a list or an object.
  void add_runs(const JsonValue& root) {
    if (is_flat_list(root)) return table_.add_list(root);
    for (const JsonValue& run : root.items) {
      if (!is_flat_list(run)) file_.fail_at(run.line, "expected a run, as a list of states");
      table_.add_list(run);
    }
  }

 private:
  using Kind = JsonValue::Kind;
  using Fields = std::vector<JsonTable::Field>;

  static bool is_name(const JsonValue& value) { return value.is_single() && !value.text.empty(); }
  static bool is_flat(const JsonValue& value) {
    return std::ranges::all_of(value.items, &JsonValue::is_single);
  }
  static bool is_flat_list(const JsonValue& value) {
    return value.is(Kind::list) && is_flat(value);
  }
  static bool is_word(const JsonValue& value) {
    return value.is(Kind::text) && !CellNumbers().read(value.text);
  }

  [[noreturn]] void reject(const JsonValue& value) const {
    file_.fail_at(
        value.line,
        R"(this JSON has no shape that is known; write {"a": {"a": 0.9, "b": 0.1}, ...}, )"
        "a matrix as a list of lists, or a list of objects with from, to and probability");
  }

  /// The member that holds the chain, in an object that also says other things. Short keys may as
  /// well be states of a decision process, whose members are all objects.
  static const JsonValue* wrapped_chain(const JsonValue& root) {
    const bool may_hold_states =
        root.items.size() > 1 &&
        std::ranges::all_of(root.items, [](auto& member) { return member.is(Kind::object); });
    for (const JsonValue& member : root.items) {
      const bool is_plain_key =
          heading_key(member.key).starts_with("transition") ||
          is_named(member.key, " matrix probabilities probabilitymatrix markovchain tpm ");
      const bool is_short_key = is_named(member.key, " p t data edges links chain counts weights ");
      if (!is_flat(member) && (is_plain_key || (is_short_key && !may_hold_states))) return &member;
    }
    return nullptr;
  }

  const JsonValue* use(const JsonValue& root, std::string_view keys,
                       bool (*fits)(const JsonValue&)) {
    for (const JsonValue& member : root.items) {
      if (is_named(member.key, keys) && fits(member)) return *used_.insert(&member).first;
    }
    return nullptr;
  }

  void add_wrapped(const JsonValue& chain, const JsonValue& root) {
    const bool has_lists = std::ranges::all_of(chain.items, is_flat_list);
    if (const JsonValue* columns = has_lists ? use(root, " columns ", is_flat_list) : nullptr)
      return add_frame(chain, *columns, use(root, " index ", is_flat_list));
    const JsonValue* states =
        use(root, " states statenames statespace stateset labels names nodes ", is_flat_list);
    const auto has_words = [](auto& row) { return std::ranges::any_of(row.items, is_word); };
    if (states != nullptr && has_lists && std::ranges::none_of(chain.items, has_words)) {
      std::vector<std::string_view> names;
      names.reserve(states->items.size());
      for (const JsonValue& name : states->items) names.emplace_back(name.text);
      return add_matrix(chain, names);
    }
    add_bare(chain);
  }

  /// As pandas writes one with orient="split".
  void add_frame(const JsonValue& data, const JsonValue& columns, const JsonValue* index) {
    if (index != nullptr && index->items.size() != data.items.size()) reject(*index);
    table_.add_list(columns, index != nullptr ? std::optional("") : std::nullopt);
    for (std::size_t i = 0; i < data.items.size(); ++i) {
      index != nullptr ? table_.add_list(data.items[i], index->items[i].text)
                       : table_.add_list(data.items[i]);
    }
  }

  void add_bare(const JsonValue& chain) {
    if (chain.items.empty() || (is_flat(chain) && !chain.holds(Kind::null))) reject(chain);
    if (chain.is(Kind::list)) {
      for (const JsonValue& row : chain.items) add_row(row, chain.items[0].kind);
      return;
    }
    for (const JsonValue& state : chain.items) states_.insert(state.key);
    if (holds_columns(chain)) return add_columns(chain);
    if (std::ranges::all_of(chain.items, is_flat_list) && !chain.items[0].items.empty()) {
      std::vector<std::string_view> names;
      names.reserve(chain.items.size());
      for (const JsonValue& row : chain.items) names.emplace_back(row.key);
      return add_matrix(chain, names);
    }
    for (const JsonValue& state : chain.items) add_steps({{"from", state.key}}, state);
  }

  void add_row(const JsonValue& row, Kind kind) {
    if (row.is_single() || !row.is(kind)) reject(row);
    if (row.is(Kind::object)) return add_record({}, row);
    if (is_flat(row)) return table_.add_list(row);
    file_.fail_at(row.line,
                  "this list holds two tables or more; keep one, or for a decision process nest "
                  "objects by state, action and next state");
  }

  void add_record(Fields fields, const JsonValue& record) {
    for (const JsonValue& member : record.items)
      fields.push_back({member.key, JsonTable::cell_of(member)});
    table_.add_record(fields, record.line);
  }

  /// The rows of an object go by their keys, and those of a list by their places.
  void add_matrix(const JsonValue& rows, const std::vector<std::string_view>& names) {
    const std::set<std::string_view> distinct(names.begin(), names.end());
    if (distinct.size() != names.size())
      file_.fail_at(rows.line, "two states have the same name; rename one");
    const auto require_size = [&](const JsonValue& list, const char* noun) {
      if (list.is(Kind::object) || list.items.size() == names.size()) return;
      file_.fail_at(list.line, "this list has " + count_of(list.items.size(), noun) + " for " +
                                   count_of(names.size(), "state") +
                                   "; give one for each, or for observed runs give --sequences");
    };
    require_size(rows, "row");
    for (std::size_t r = 0; r < rows.items.size(); ++r) {
      const JsonValue& row = rows.items[r];
      require_size(row, "number");
      const std::string_view from = rows.is(Kind::object) ? std::string_view(row.key) : names[r];
      for (std::size_t c = 0; c < names.size(); ++c)
        add_step({{"from", from}}, names[c], row.items[c]);
    }
  }

  /// As pandas writes a list of transitions: {"from": [...], "to": [...], "probability": [...]}.
  bool holds_columns(const JsonValue& object) const {
    const Header header(std::vector(states_.begin(), states_.end()));
    bool has_words = false;
    for (const JsonValue& column : object.items) {
      const auto is_state = [&](const JsonValue& cell) { return states_.contains(cell.key); };
      if (!is_flat(column) || std::ranges::any_of(column.items, is_state)) return false;
      has_words = has_words || std::ranges::any_of(column.items, is_word);
    }
    const bool is_plain = states_.contains("from") && states_.contains("to");
    return header.find_states() &&
           (has_words || is_plain || header.find_probability() != no_column);
  }

  void add_columns(const JsonValue& object) {
    const JsonValue& first = object.items[0];
    for (const JsonValue& column : object.items) {
      if (!std::ranges::equal(column.items, first.items, {}, &JsonValue::key, &JsonValue::key)) {
        file_.fail_at(column.line,
                      "the columns have different rows; give each a value in every row");
      }
    }
    for (std::size_t i = 0; i < first.items.size(); ++i) {
      Fields fields;
      for (const JsonValue& column : object.items)
        fields.push_back({column.key, column.items[i].text});
      table_.add_record(fields, first.items[i].line);
    }
  }

  /// Those from one state, or under one of its actions, as `fields` say.
  void add_steps(const Fields& fields, const JsonValue& steps) {
    const bool is_of_action = fields.size() > 1;
    if (steps.is_single() && !steps.is(Kind::null)) reject(steps);
    if (steps.items.empty() && !is_of_action)
      add_step(fields, fields[0].text, {.line = steps.line});
    for (const JsonValue& step : steps.items) {
      if (steps.is(Kind::list)) {
        step.is(Kind::object) ? add_record(fields, step) : add_tuple(fields, step);
      } else if (step.is_single()) {
        add_step(fields, step.key, step);
      } else if (describes_step(step)) {
        add_record(with(fields, {{"to", step.key}}), step);
      } else if (!is_of_action) {
        add_steps(with(fields, {{"action", step.key}}), step);
      } else {
        reject(step);
      }
    }
  }

  static Fields with(Fields fields, const Fields& more) {
    fields.insert(fields.end(), more.begin(), more.end());
    return fields;
  }

  void add_step(const Fields& fields, std::string_view to, const JsonValue& chance) {
    const std::string_view text = chance.is(Kind::null) ? "0" : std::string_view(chance.text);
    table_.add_record(with(fields, {{"to", to}, {"probability", text}}), chance.line);
  }

  /// As {"weight": 0.5} does, where an action would have the chances of states.
  bool describes_step(const JsonValue& value) const {
    return std::ranges::any_of(value.items, [&](const JsonValue& member) {
      return is_named(member.key, " probability prob p weight count ") &&
             !states_.contains(member.key);
    });
  }

  /// A name and its chance, or Gymnasium's chance, next state, reward and whether that is the end.
  void add_tuple(const Fields& fields, const JsonValue& tuple) {
    const std::vector<JsonValue>& parts = tuple.items;
    if (!is_flat(tuple)) reject(tuple);
    if (parts.size() == 2 && parts[0].is(Kind::text))
      return add_step(fields, parts[0].text, parts[1]);
    if (parts.size() != 4 || (parts[3].text != "true" && parts[3].text != "false")) reject(tuple);
    table_.add_record(with(fields, {{"probability", parts[0].text},
                                    {"to", parts[1].text},
                                    {"reward", parts[2].text},
                                    {"done", parts[3].text}}),
                      tuple.line);
  }

  const LineReader& file_;
  JsonTable& table_;
  Network& network_;
  std::set<const JsonValue*> used_;    // the members of an object around the chain
  std::set<std::string_view> states_;  // the keys of a chain that is an object
};

PROBDP_COMPILED_ONCE std::unique_ptr<RowSource> rows_in_json(LineReader& file, Network& network,
                                                             const Query& query) {
  auto table =
      std::make_unique<JsonTable>(file, JsonReader::read(file, byte_limit(query.max_bytes)));
  JsonShapes shapes(file, *table, network);
  query.sequences ? shapes.add_runs(table->tree()) : shapes.add_chain(table->tree());
  return table;
}

}  // namespace probdp::detail
