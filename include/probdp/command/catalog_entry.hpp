// How a problem joins the command: its parameters, and how they make its model.
#pragma once

#include "probdp/command/arguments.hpp"
#include "probdp/probdp.hpp"

namespace probdp {

/// A flag of your own: `--name X`.
struct Parameter {
  std::string name;
  std::string meaning;
  std::string fallback = {};  // empty if the parameter is required
};

}  // namespace probdp

namespace probdp::detail {

struct Reply;
struct Settings;

/// A question about paths, in place of their chances.
enum class Twin : std::uint8_t { absent, count, fewest, find };

/// What `explain` says.
struct Lesson {
  std::string pattern = {};
  std::string state = {};
  std::string recurrence = {};
  std::string cost = {};
  std::string page = {};
  std::string source = {};
};

/// A function from the parameters to a model of any type.
class ModelMaker : public std::function<AnyModel(const Arguments&)> {
 public:
  template <class Make>
    requires(!std::same_as<Make, ModelMaker> && std::invocable<Make, const Arguments&>)
  ModelMaker(Make make) : function([make](const Arguments& given) { return erase(make(given)); }) {}

 private:
  static AnyModel erase(AnyModel model) { return model; }

  template <Model M>
  static AnyModel erase(M model) {
    return any_model(std::make_shared<const M>(std::move(model)));
  }
};

struct CatalogEntry {
  std::string name;
  std::string question;
  std::vector<Parameter> parameters;
  ModelMaker make;
  std::vector<std::string> axes = {};  // the name of each coordinate of the state
  Lesson lesson = {};
  /// For a problem whose own question is not the value of its model.
  Twin twin = Twin::absent;
  std::function<Reply(const Arguments&, const Settings&)> answer = nullptr;
  /// Whether, for those parameters, `transitions` is not safe on all of the box.
  bool (*box_has_impossible_states)(const Arguments&) = nullptr;
};

}  // namespace probdp::detail
