// A model and the settings of a solve, of which any question can be asked.
#pragma once

#include "numbers.hpp"
#include "probdp/engine/problems.hpp"

namespace probdp::python {

class Job {
 public:
  /// `settings` are the package's Settings, `discount` is a Fraction, and `event` is None or a
  /// function of what `key_of` gives.
  Job(AnyModel model, nb::handle settings, nb::handle discount, nb::handle event);

  const AnyModel& model() const { return model_; }
  /// With no source.
  const Problem& posed() const { return problem_; }
  /// On a fresh source.
  Problem problem() const { return model_(problem_); }
  Format format() const { return format_; }

 private:
  AnyModel model_;
  Problem problem_;
  Format format_;
};

/// The problem that those settings pose, with no source, and the type of its answers.
std::pair<Problem, Format> read_settings(nb::handle settings);

/// How the package knows a node: as the state of a Python model, or the number of a chain's. Needs
/// the lock.
nb::object key_of(const Source& source, Node node);

/// False for a Python model that turned out to pay and collect nothing.
bool may_have_value(const Source& source);

void bind_jobs(nb::module_& module);

// Each of these has a file of its own.
void bind_dice(nb::module_& module);
void bind_distributions(nb::module_& module);
void bind_networks(nb::module_& module);
void bind_verification(nb::module_& module);

}  // namespace probdp::python
