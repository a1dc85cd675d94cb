// What verify finds, and how it is printed.
#pragma once

#include <ostream>

#include "probdp/engine/simulate.hpp"
#include "probdp/verify/model_check.hpp"
#include "probdp/verify/reference.hpp"

namespace probdp {

/// One engine's double beside the reference.
struct EngineCheck {
  std::string engine;
  std::string method;
  double value = 0;
  double lower = 0;
  double upper = 0;
  bool bounds_hold = false;
  Discrepancy error;
};

/// Pull's double beside the reference in every state.
struct StatesCheck {
  std::uint64_t states = 0;
  bool bounds_hold = true;
  std::string
      worst;  ///< The first state whose bounds fail, or else that with the largest relative error.
  Discrepancy error;  ///< There.
};

/// Someone's own number beside the reference.
struct ClaimCheck {
  std::string claim;
  bool accepted = false;
  Discrepancy error;  ///< Infinite for a wrong residue.
  /// For a wrong residue, the small fraction that each side stands for. Often empty.
  std::string remark = {};
};

/// The value modulo a prime.
struct ResidueCheck {
  std::uint64_t prime = 0;
  std::string value;  ///< Or "inf" or "-inf".
  std::string method;
  /// False if exact arithmetic was affordable, and gave a fraction with another residue.
  bool holds = true;
};

/// What `verify` found. Print it with `<<`.
struct Verification {
  /// The true value, if exact arithmetic was affordable and the value is finite.
  std::optional<Rational> exact;
  /// The true value in decimal, to 40 digits.
  std::string reference;
  /// How the reference was found, in words.
  std::string source;
  std::vector<EngineCheck> checks;
  /// Absent if runs are too long. Being a matter of chance, it has no say in `ok`.
  std::optional<Simulation> simulation;
  std::optional<StatesCheck> every_state;
  std::optional<ClaimCheck> claim;
  /// From the model check. After a fatal one nothing is solved.
  std::vector<Finding> findings;
  /// For a claim modulo a prime, in place of `checks`.
  std::optional<ResidueCheck> residue = std::nullopt;

  /// Whether the model is sound, all bounds hold, and any claim is accepted.
  bool ok() const;
};

namespace detail {

std::ostream& field(std::ostream& out, std::string label);
std::string discrepancy_text(const Discrepancy& error);
AnswerText simulation_text(const Simulation& run);

}  // namespace detail

std::ostream& operator<<(std::ostream& out, const Simulation& simulation);
std::ostream& operator<<(std::ostream& out, const Verification& report);

}  // namespace probdp
