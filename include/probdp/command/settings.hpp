// What the flags ask for.
#pragma once

#include "probdp/command/catalog_entry.hpp"

namespace probdp::detail {

struct Settings {
  Problem problem;  // with the engine still to be chosen
  std::optional<Engine> engine;
  bool simulate = false;
  Sampling sampling;
  long digits = 0;
  /// The rewards, with no must_stop.
  bool total = false;
  bool is_of_file = false;
  /// What --min or --max asks of a file's choices.
  std::optional<Objective> objective;
  bool variance = false;
  std::optional<Rational> quantile;
  bool stationary = false;
  std::optional<Rational> discount;
  /// The names of the states where it is given that the run stops.
  std::vector<std::string> given;
  Inquiry inquiry;
  /// As it was typed, and whether a tolerance came with it.
  std::string claim;
  bool has_tolerance = false;
  bool json = false;
  bool csv = false;
  Twin twin = Twin::absent;
  bool table = false;
  bool trace = false;

  /// The files to write, for --plot and for export.
  std::string plot;
  std::string output;

  bool wants_table() const { return table || !plot.empty(); }

  bool inexact() const { return problem.arithmetic.kind == Arithmetic::Kind::floating; }
};

/// A file, and what the flags ask of it. Every name is spelt as those of the file are.
struct FileRequest {
  std::string path;
  Query query;
  Respell respell = as_spelt;
};

}  // namespace probdp::detail
