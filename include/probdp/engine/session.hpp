// Several solves on one process, with the engine, the precision and the prime chosen at run time.
#pragma once

#include "probdp/engine/engines.hpp"

namespace probdp::detail {

/// Nodes keep their meaning from one solve to the next, until a push under a step limit.
class Session {
 public:
  template <Model M>
  Session(std::shared_ptr<const M> model, Request request)
      : Session(for_search(std::move(model), request.options)) {
    request_ = std::move(request);
    request_.direct = direct_of<true, true>(typed<M>());
  }

  /// Quicker to compile, for callers that only read rows.
  template <Model M>
  static Session for_search(std::shared_ptr<const M> model, const Options& options) {
    if constexpr (FitsRules<M>) model = std::make_shared<const M>(fitted(*model, options));
    Session session;
    session.request_.options = options;
    session.process_ = std::make_shared<ModelProcess<M>>(*model, cell_limit(options));
    session.model_ = std::move(model);
    return session;
  }

  /// M is the type of the model.
  template <class M>
  StateOf<M> state(Node node) const {
    return typed<M>().store()->state(node);
  }

  Process& process() const { return *process_; }
  /// What the session was opened with, for callers to adjust.
  const Request& request() const { return request_; }

  std::optional<std::int64_t> steps() const {
    return request_.options.steps ? request_.options.steps : process_->shape().steps;
  }
  bool has_choices() const { return process_->shape().choices && !policy_; }
  /// Push under a step limit, where the model allows it, as it holds the least; otherwise pull.
  Engine usual_engine() const { return steps() && !has_choices() ? Engine::push : Engine::pull; }

  /// A template only so that files which never call it do not compile every solver.
  Solution solve(const std::same_as<Request> auto& request) const {
    using Kind = Arithmetic::Kind;
    switch (request.arithmetic.kind) {
      case Kind::floating: return detail::solve<Kind::floating>(*process_, request);
      case Kind::exact: return detail::solve<Kind::exact>(*process_, request);
      default: return detail::solve<Kind::modular>(*process_, request);
    }
  }

  /// If the model has choices, later requests follow the policy that is best for `request`.
  void follow_best(std::same_as<Request> auto request) {
    if (!has_choices()) return;
    request.engine = Engine::pull;
    request.goal = Goal::value;
    request.keep_policy = true;
    request.proves_policy = true;
    request.shortcuts = request.whole_table = request.names_loop = false;
    Solution best = solve(request);
    policy_is_proven_ = best.policy_is_proven;
    policy_ = std::make_shared<const Policy>(std::move(best.policy));
    request_.fixed = policy_.get();
  }

  /// False if the policy followed is only best to within the bounds of its value.
  bool policy_is_proven() const { return policy_is_proven_; }

  /// For code that reads rows itself: the one row of a node.
  const Row& expand(Node node, std::int64_t step, Rows& rows) const {
    return rows.rows[expand_under(request_.fixed, *process_, node, step, rows, false).first];
  }

  /// Must precede `expand`, since each solve leaves the process set up for itself.
  void prepare(const Request& request) const {
    process_->ask(request.question);
    process_->configure(
        request.arithmetic.kind != Arithmetic::Kind::floating && !request.binary_inputs,
        first_sum_node);
  }

 private:
  Session() = default;

  template <class M>
  ModelProcess<M>& typed() const {
    return static_cast<ModelProcess<M>&>(*process_);
  }

  std::shared_ptr<const void> model_;
  std::shared_ptr<Process> process_;
  std::shared_ptr<const Policy> policy_;
  bool policy_is_proven_ = true;
  Request request_;
};

/// A model of any type: opens a session on it.
using AnyModel = std::function<Session(Request)>;

template <Model M>
AnyModel any_model(std::shared_ptr<const M> model) {
  return [model](Request request) { return Session(model, std::move(request)); };
}

/// A pointer that owns nothing: `model` must outlive whatever is given it.
template <class M>
std::shared_ptr<const M> borrow(const M& model) {
  return {std::shared_ptr<void>(), &model};
}

/// Lets a function take a Session, yet be compiled only in files that call it.
template <class T>
concept SessionType = std::same_as<T, Session>;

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

/// The same request in fractions, taking any floating-point input at its binary value.
inline Request request_exact(Request request) {
  request.arithmetic = {.kind = Arithmetic::Kind::exact};
  request.binary_inputs = true;
  return request;
}

/// Entry points that cannot optimise guard their bodies with this.
template <class M>
consteval bool check_chain() {
  if constexpr (check_trait<M>()) {
    static_assert(!HasAction<M>,
                  "probdp: only pull chooses actions. Fix them first, with with_policy(model, f)");
    return !HasAction<M>;
  } else {
    return false;
  }
}

}  // namespace probdp::detail
