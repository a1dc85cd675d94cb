// Answers one question for each value of a parameter that is FIRST:LAST:STEP.
#pragma once

#include "probdp/command/csv_output.hpp"
#include "probdp/command/output.hpp"

namespace probdp::detail {

/// As a decimal, if it has one that ends.
inline std::string exact_text(const Rational& x) {
  constexpr long most_digits = 40;
  if (denominator(x) == 1) return x.str();
  const std::string text = decimal(Wide(x, bits_for_fractions, MPFR_RNDN), most_digits);
  return parse_rational(text) == x ? text : x.str();
}

class Sweeper {
 public:
  using Answerer = std::function<Reply(const Arguments& parameters, const Settings&)>;

  /// FIRST:LAST:STEP must be the whole of the parameter, and not an item of a list.
  static bool can_sweep(const Arguments& parameters, const std::string& name) {
    return parameters.has(name) && parameters.items(name, ':').size() == 3 &&
           parameters.items(name).size() == 1;
  }

  Sweeper(const Arguments& parameters, std::string name, const Settings& settings)
      : parameters_(parameters), name_(std::move(name)), settings_(settings) {
    if (settings.trace || settings.problem.options.every_state)
      throw Error("a sweep lists one value for each run; leave out --trace and --every-state");
  }

  /// Nothing is printed or written unless every point has its answer.
  void deliver(const std::string& title, const Answerer& answer) const {
    const std::vector<Point> points = solve_all(answer);
    if (!settings_.plot.empty()) picture(points, title).save(settings_.plot);
    for (const Point& point : points) {
      const Reply& reply = point.reply;
      if (reply.tight && reply.policy_is_proven && reply.notes.empty()) continue;
      std::cerr << place_of(point.at) << '\n';
      print_warnings(reply);
    }
    if (settings_.json) return print_as_json(points);
    if (settings_.csv) return print_as_csv(points);
    const bool has_sizes = settings_.problem.arithmetic.kind != Arithmetic::Kind::modular;
    if (settings_.table && has_sizes) std::cout << picture(points, "") << '\n';
    print_as_table(points);
  }

 private:
  struct Point {
    Rational at;
    Reply reply;
  };

  std::vector<Rational> values() const {
    constexpr int most = 10'000;
    const std::vector<Arguments> parts = parameters_.items(name_, ':');
    const Rational first = parts[0].number(name_);
    const Rational last = parts[1].number(name_);
    const Rational step = parts[2].number(name_);
    if (step == 0 || (last - first) / step < 0) {
      parameters_.reject(name_,
                         "FIRST:LAST:STEP with a step that leads from the first to the last");
    }
    if ((last - first) / step >= most)
      parameters_.reject(name_, "a sweep of at most " + std::to_string(most) + " values");
    std::vector<Rational> all;
    for (Rational x = first; (last - x) / step >= 0; x += step) all.push_back(x);
    return all;
  }

  std::string place_of(const Rational& x) const {
    return "at --" + name_ + " " + exact_text(x) + ":";
  }

  std::vector<Point> solve_all(const Answerer& answer) const {
    Settings for_value = settings_;
    for_value.table = false;
    for_value.plot.clear();
    std::vector<Point> points;
    for (const Rational& x : values()) {
      try {
        Reply reply = answer(parameters_.with(name_, exact_text(x)), for_value);
        if (reply.number.value.empty())
          throw Error("this gives a table, but a sweep needs one number");
        reply.table = {};
        points.push_back({x, std::move(reply)});
      } catch (const SweepAsked& other) {
        throw Error("only one parameter can be swept, not both --" + name_ + " and --" +
                    other.name);
      } catch (const Error& error) {
        throw Error(place_of(x) + ' ' + error.what());
      }
    }
    return points;
  }

  Picture picture(const std::vector<Point>& points, const std::string& title) const {
    Curve curve;
    for (const auto& [at, reply] : points) {
      const std::string& text = reply.number.value;
      const double value = settings_.inexact() || text.ends_with("inf")
                               ? std::strtod(text.c_str(), nullptr)
                               : nearest_double(Rational(text));
      curve.points.emplace_back(nearest_double(at), value);
    }
    return {std::vector{curve}, {title, {name_}, quantity()}};
  }

  const char* quantity() const {
    if (settings_.variance) return "variance";
    return settings_.quantile ? "quantile" : "value";
  }

  void print_as_json(const std::vector<Point>& points) const {
    Json rows = Json::array();
    for (const auto& [at, reply] : points) {
      rows.push_back({{"at", exact_text(at)}});
      rows.back().update(head_of(reply, settings_.inexact()));
    }
    print_json({{"parameter", name_}, {"table", rows}});
  }

  void print_as_csv(const std::vector<Point>& points) const {
    std::cout << text_cell(name_) << ',' << number_headings(quantity(), settings_) << '\n';
    for (const auto& [at, reply] : points) {
      std::cout << number_cell(exact_text(at)) << ',' << number_cells(reply.number, settings_)
                << '\n';
    }
  }

  void print_as_table(const std::vector<Point>& points) const {
    const bool has_bounds = settings_.inexact();
    const bool is_simulated = settings_.simulate;
    print_columns(points.size() + 1, [&](std::size_t line) {
      TextRow row{name_, quantity(), is_simulated ? "probably from" : "lower",
                  is_simulated ? "to" : "upper"};
      if (line > 0) {
        const auto& [at, reply] = points[line - 1];
        row = {exact_text(at), reply.number.value, reply.number.lower, reply.number.upper};
      }
      if (!has_bounds) row.resize(2);
      return row;
    });
  }

  const Arguments& parameters_;
  std::string name_;
  const Settings& settings_;
};

}  // namespace probdp::detail
