// A JSON file, with each number as it is written and the line of each value.
#pragma once

#include <istream>
#include <nlohmann/json.hpp>
#include <set>

#include "probdp/io/line_reader.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

inline constexpr std::size_t max_json_depth = 32;

struct JsonValue {
  enum class Kind : std::uint8_t { null, number, text, list, object };

  Kind kind = Kind::null;
  std::uint64_t line = 0;
  std::string key = {};  // in the object that holds it
  std::string text = {};
  std::vector<JsonValue> items = {};

  bool is(Kind other) const { return kind == other; }
  bool is_single() const { return !is(Kind::list) && !is(Kind::object); }
  bool holds(Kind other) const { return std::ranges::count(items, other, &JsonValue::kind) != 0; }
};

/// Takes the events of nlohmann/json's parser, whose own tree would round numbers to doubles and
/// keep only the last of a repeated key.
class JsonReader {
 public:
  static JsonValue read(LineReader& file, std::uint64_t max_bytes) {
    JsonReader reader(file, max_bytes);
    Lines lines(file);
    std::istream stream(&lines);
    nlohmann::json::sax_parse(stream, &reader, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    return std::move(reader.open_[0].items.at(0));
  }

  bool null() { return add(Kind::null); }
  bool boolean(bool x) { return add(Kind::text, x ? "true" : "false"); }
  bool number_integer(std::int64_t x) { return add(Kind::number, std::to_string(x)); }
  bool number_unsigned(std::uint64_t x) { return add(Kind::number, std::to_string(x)); }
  bool number_float(double /*rounded*/, const std::string& text) {
    return add(Kind::number, replaced(text, ",", "."));  // the parser follows the locale
  }
  bool string(const std::string& text) { return add(Kind::text, as_name(text)); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }  // never in text
  bool key(const std::string& text) {
    key_ = as_name(text);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool end_object() {
    require_distinct_keys();
    return close();
  }
  bool end_array() { return close(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const std::exception& error) {
    if (open_.size() == 1 && !open_[0].items.empty())
      file_.fail("more follows the JSON, perhaps a second table; keep one in each file");
    constexpr std::size_t longest = 120;
    std::string_view cause = error.what();
    for (const std::string_view lead : {"] ", " - "}) {
      if (const std::size_t at = cause.find(lead); at != std::string_view::npos)
        cause.remove_prefix(at + lead.size());
    }
    file_.fail("this is not valid JSON (" + printable(cause, longest) +
               "); JSON has double quotes, no NaN, and no comma before a closing bracket");
  }

 private:
  using Kind = JsonValue::Kind;

  class Lines : public std::streambuf {
   public:
    explicit Lines(LineReader& file) : file_(file) {}

   protected:
    int_type underflow() override {
      std::string_view next;
      if (!file_.next(next)) return traits_type::eof();
      line_.assign(next).push_back('\n');
      setg(line_.data(), line_.data(), line_.data() + line_.size());
      return traits_type::to_int_type(line_[0]);
    }

   private:
    LineReader& file_;
    std::string line_;
  };

  JsonReader(const LineReader& file, std::uint64_t max_bytes)
      : file_(file), max_bytes_(max_bytes) {}

  std::string as_name(const std::string& text) const {
    if (text.find('\0') != std::string::npos) file_.fail("a name holds \\u0000; rename it");
    return is_ascii(text) ? std::string(trimmed(text)) : file_.respelt(trimmed(text));
  }

  JsonValue make(Kind kind, std::string text) {
    bytes_ += 2 * sizeof(JsonValue) + key_.size() + text.size();  // a vector may have as much spare
    if (bytes_ > max_bytes_) {
      throw LimitError(file_.place(0) + "this JSON needs more memory than the limit of " +
                       std::to_string(max_bytes_) + " bytes; raise " + option_name("max_bytes") +
                       ", or write it as CSV");
    }
    return {kind, file_.number(), std::exchange(key_, ""), std::move(text)};
  }

  bool add(Kind kind, std::string text = {}) {
    open_.back().items.push_back(make(kind, std::move(text)));
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() > max_json_depth) {
      file_.fail("the JSON is nested deeper than the limit of " + std::to_string(max_json_depth) +
                 "; is this the right file?");
    }
    open_.push_back(make(kind, ""));
    return true;
  }

  bool close() {
    JsonValue whole = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(whole));
    return true;
  }

  void require_distinct_keys() const {
    std::set<std::string_view> keys;
    for (const JsonValue& item : open_.back().items) {
      if (!keys.insert(item.key).second)
        file_.fail_at(item.line, "the key " + in_quotes(item.key) + " is repeated; keep one");
    }
  }

  const LineReader& file_;
  std::uint64_t max_bytes_;
  std::uint64_t bytes_ = 0;
  std::vector<JsonValue> open_{1};  // the first holds the whole
  std::string key_;
};

}  // namespace probdp::detail
