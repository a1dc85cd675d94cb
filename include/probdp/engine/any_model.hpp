// A model whose engine, precision and prime are chosen at run time.
#pragma once

#include "probdp/engine/engines.hpp"

namespace probdp::detail {

/// A solution, with the process that can name its nodes.
struct Outcome {
  Solution solution;
  std::shared_ptr<Process> process;
};

class AnyModel {
 public:
  template <Model M>
  explicit AnyModel(std::shared_ptr<const M> model)
      : instantiate_([model](Request& request) -> std::shared_ptr<Process> {
          struct Owner {
            Owner(std::shared_ptr<const M> kept, std::uint64_t cells)
                : model(std::move(kept)), process(*model, cells) {}
            std::shared_ptr<const M> model;
            ModelProcess<M> process;
          };
          const auto owner = std::make_shared<Owner>(model, cell_limit(request.options));
          owner->process.ask(request.question);
          if (request.question == Question::value)
            request.direct_push = direct_push_of(owner->process);
          return {owner, &owner->process};
        }) {}

  /// `model` must outlive the result and all its outcomes.
  template <Model M>
  static AnyModel borrow(const M& model) {
    return AnyModel(std::shared_ptr<const M>(std::shared_ptr<void>(), &model));
  }

  /// A fresh process. Adds to `request` what was compiled for this model.
  std::shared_ptr<Process> instantiate(Request& request) const { return instantiate_(request); }

  Shape shape() const {
    Request request;
    return instantiate(request)->shape();
  }

  /// A template only so that files which never call it do not compile every solver.
  template <std::same_as<Request> R>
  Outcome solve(R request) const {
    using Kind = Arithmetic::Kind;
    std::shared_ptr<Process> process = instantiate(request);
    switch (request.arithmetic.kind) {
      case Kind::floating: return {detail::solve<Kind::floating>(*process, request), process};
      case Kind::exact: return {detail::solve<Kind::exact>(*process, request), process};
      default: return {detail::solve<Kind::modular>(*process, request), process};
    }
  }

 private:
  std::function<std::shared_ptr<Process>(Request&)> instantiate_;
};

inline const char* engine_name(Engine engine) {
  if (engine == Engine::paths) return "paths";
  return engine == Engine::push ? "push" : "pull";
}

/// A request for `digits` proven decimal digits, whatever the size of the value.
inline Request request_digits(Request request, long digits) {
  const long bits = (digits + 2) * 3322 / 1000 + 1;
  request.arithmetic = {.bits = bits + 40};
  request.tolerance = ldexp(Wide(1.0), -bits);
  return request;
}

}  // namespace probdp::detail
