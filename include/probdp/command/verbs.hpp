// What each of the command's verbs does, once its flags are read.
#pragma once

#include "probdp/command/answers.hpp"
#include "probdp/command/catalog_entry.hpp"
#include "probdp/command/csv_output.hpp"
#include "probdp/command/named_event.hpp"
#include "probdp/command/output.hpp"
#include "probdp/command/plot.hpp"
#include "probdp/command/sweep.hpp"
#include "probdp/command/terminal.hpp"

namespace probdp::detail {

inline void deliver(Reply reply, const Settings& settings, const Labels& labels) {
  std::string picture;
  const bool residues = settings.problem.arithmetic.kind == Arithmetic::Kind::modular;
  if (!settings.plot.empty()) picture_of(reply, labels).save(settings.plot);
  if (settings.csv) {
    print_warnings(reply);
    return print_csv(reply, settings);
  }
  if (settings.table && !settings.json && !residues && (reply.table.size > 1 || reply.course)) {
    picture = picture_of(reply, {.axes = labels.axes}).text();
  }
  if (!settings.table && !settings.stationary && reply.remark.empty() &&
      !reply.number.value.empty())
    reply.headings = {};
  if (!settings.table && !settings.plot.empty() && reply.table.size > 100) reply.headings = {};
  print_reply(reply, settings, picture);
}

/// With the discount and the event that the flags add.
inline AnyModel model_of(const CatalogEntry& entry, const Arguments& parameters,
                         const Settings& settings) {
  AnyModel model = entry.make(parameters);
  model.discount = settings.discount;
  if (!settings.given.empty()) model.event = NamedEvent(settings.given);
  return model;
}

inline Reply answer_entry(const CatalogEntry& entry, const Arguments& parameters,
                          Settings settings) {
  if (entry.answer &&
      (settings.discount || !settings.given.empty() || settings.problem.options.every_state)) {
    throw Error(
        "this problem is a search, and has no chances; leave out --discount, --given and "
        "--every-state");
  }
  if (settings.problem.options.every_state && entry.box_has_impossible_states &&
      entry.box_has_impossible_states(parameters)) {
    throw Error("this problem cannot list every state; --table gives those that can be reached");
  }
  ProgressLine progress;
  progress.follow(settings.problem.options);
  if (entry.answer) return entry.answer(parameters, settings);
  const AnyModel model = model_of(entry, parameters, settings);
  Reply reply = answer(model, settings);
  if (const auto* event = model.event.target<NamedEvent>()) event->note_unmet(reply.notes);
  return reply;
}

inline int run_entry(const CatalogEntry& entry, const Arguments& parameters, Settings settings) {
  std::string title = entry.name;
  for (const Parameter& each : entry.parameters) {
    title += " --" + each.name + " " + printable(parameters.text(each.name), 20);
  }
  try {
    deliver(answer_entry(entry, parameters, settings), settings, {title, entry.axes});
  } catch (const SweepAsked& asked) {
    if (!Sweeper::can_sweep(parameters, asked.name)) throw;
    const Sweeper sweeper(parameters, asked.name, settings);
    sweeper.deliver(title, [&](const Arguments& point, const Settings& for_value) {
      return answer_entry(entry, point, for_value);
    });
  }
  return 0;
}

/// A count or a distance is exact already, and a claim must equal it unless a tolerance is given.
inline Verification verify_whole(const CatalogEntry& entry, const Arguments& parameters,
                                 const Settings& settings) {
  const Reply reply = answer_entry(entry, parameters, settings);
  print_notes(reply.notes);
  const std::string& value = reply.number.value;
  if (value.empty())
    throw Error("this asks for a table; give the parameters of one number to verify");
  Verification report;
  const bool endless = value.ends_with("inf");
  const std::uint64_t prime = settings.problem.arithmetic.prime;
  Item truth{settings.has_tolerance ? Item::Kind::decimal : Item::Kind::whole,
             endless ? Answer(Infinity{value == "inf" ? 1 : -1}) : Rational(value)};
  if (prime == 0) {
    describe_reference(report, truth.number);
  } else {
    report.residue = {prime, value, reply.method};
    if (!endless) truth = residue_item(std::stoull(value), prime);
  }
  if (const std::optional<Item>& claim = settings.inquiry.claim) {
    report.claim = check_claim(*claim, truth, {settings.inquiry.tolerance});
    report.claim->claim = settings.claim;
  }
  return report;
}

inline int verify_entry(const CatalogEntry& entry, const Arguments& parameters, Settings settings) {
  Verification report;
  if (settings.twin != Twin::absent) {
    report = verify_whole(entry, parameters, settings);
  } else {
    ProgressLine progress;
    progress.follow(settings.problem.options);
    settings.problem.arithmetic = arithmetic_of<double>();
    const AnyModel model = model_of(entry, parameters, settings);
    report = verify_problem(model(settings.problem), settings.inquiry);
    if (report.reference.ends_with("inf")) print_notes(answer(model, settings).notes);
  }
  settings.json ? print_json(to_json(report)) : void(std::cout << report);
  return report.ok() ? 0 : 1;
}

inline int export_entry(const CatalogEntry& entry, const Arguments& parameters, Settings settings) {
  ProgressLine progress;
  progress.follow(settings.problem.options);
  const auto notes =
      save_problem(model_of(entry, parameters, settings)(settings.problem), settings.output);
  progress.clear();
  print_notes(notes);
  return 0;
}

}  // namespace probdp::detail
