// Writes the tests as files. They gather in a draft folder, and take their places only once all
// are made, so a failure or an interruption leaves the old set as it was.
#pragma once

#include <filesystem>
#include <set>

#include "probdp/io/write_file.hpp"
#include "probdp/judge/rounding.hpp"
#include "probdp/judge/test.hpp"
#include "probdp/judge/workers.hpp"

namespace probdp::detail::judge {

namespace fs = std::filesystem;

/// A hidden folder inside another, which is gone at the end. So is the other, if it was made for
/// this and stayed empty.
class DraftFolder {
 public:
  explicit DraftFolder(const fs::path& outer)
      : outer_(outer), path_(outer / (".probdp-" + std::to_string(getpid()))) {
    std::error_code failure;
    made_outer_ = fs::create_directories(outer_, failure);
    if (!failure) fs::create_directory(path_, failure);
    if (!failure) return;
    throw Error("cannot write in " + in_quotes(outer_.string()) + ": " + failure.message() +
                "; give a folder that may be written");
  }
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;
  ~DraftFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    if (made_outer_) rmdir(outer_.c_str());
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path outer_;
  fs::path path_;
  bool made_outer_ = false;
};

class TestFiles {
 public:
  explicit TestFiles(const Settings& settings)
      : settings_(settings), folder_(*settings.folder), tests_(planned_tests(settings)) {}

  void write(const Generator& generate) {
    require_room();
    {
      const StopSignals put_off;  // no signal parts an input from its answer
      const DraftFolder drafts(folder_);
      const Work work = [&](TestId id) {
        return write_test(make_test(generate, id), drafts.path() / stem_of(id));
      };
      Workers(settings_, work, "test").run(tests_, [&](const Outcome& outcome) {
        note(outcome);
        return true;
      });
      for (const std::string& name : names_) fs::rename(drafts.path() / name, folder_ / name);
    }
    StopSignals::check();
    print_warnings();
    std::cout << "wrote " << count_of(tests_.size(), "test") << " to "
              << printable(folder_.string()) << ", from " << stem_of(tests_.front()) << ".in to "
              << stem_of(tests_.back()) << ".ans\n";
  }

 private:
  std::string stem_of(const TestId& test) const {
    const std::size_t width = std::max<std::size_t>(3, std::to_string(tests_.size()).size());
    const std::string number = std::to_string(test.number);
    return std::string(width - number.size(), '0') + number;
  }

  std::set<std::string> list_names() const {
    std::set<std::string> names;
    for (const TestId& test : tests_) names.insert({stem_of(test) + ".in", stem_of(test) + ".ans"});
    return names;
  }

  /// A file can take the place of any other, but not of a folder.
  void require_room() const {
    for (const std::string& name : names_) {
      if (std::error_code ignored; fs::is_directory(folder_ / name, ignored))
        throw Error(in_quotes((folder_ / name).string()) + " is a folder; move it away");
    }
  }

  /// A fraction stays one, unless the flags speak of decimals.
  bool is_written_as_decimal(const Item& item) const {
    if (infinite_sign(item.number) != 0) return false;
    return item.kind == Item::Kind::decimal ||
           (item.kind == Item::Kind::fraction && settings_.decimals);
  }

  /// What follows the name of a file in a warning of this number. Empty if it needs none.
  std::string warning_of(const Answer& number, const Rounding& written) const {
    // Under --decimals, outputs may be compared as text, and a sound program is off by up to a
    // thousand roundings of a double. Else the tolerance, which is relative too, covers that.
    const Rational program_error(settings_.decimals ? 1 : 0, 10'000'000'000'000);
    const int decimals = settings_.decimals.value_or(settings_.tolerated_decimals());
    const auto ways = Rounding(number, decimals).close_call(program_error);
    if (!ways && written.is_decided()) return {};
    std::string text = " is near a rounding boundary";
    if (ways) {
      text += ": to " + count_of(static_cast<std::size_t>(decimals), "decimal") +
              ", correct programs could print " + (*ways)[0] + " or " + (*ways)[1];
    }
    if (written.is_decided()) return text;
    return text + "; it was taken to lie on it, which only solving in Rational can prove";
  }

  /// In the test's own process.
  Outcome write_test(Test test, const fs::path& stem) const {
    Truth& truth = test.truth;
    Outcome outcome{{.input_bytes = test.input.size()}};
    std::string answer;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (!is_written_as_decimal(truth[i])) {
        answer += item_text(truth[i], 1) + '\n';
        continue;
      }
      const Rounding rounding =
          proven_rounding(truth, i, settings_.decimals.value_or(settings_.ample_decimals()));
      answer += rounding.text() + '\n';
      outcome.has_bare_number = outcome.has_bare_number || truth[i].is_bare;
      const std::string warning = warning_of(truth[i].number, rounding);
      // One warning for a file is enough, and a digit in doubt comes first.
      if (warning.empty() || (!outcome.detail.empty() && rounding.is_decided())) continue;
      const std::string line = truth.size() > 1 ? " at line " + std::to_string(i + 1) : "";
      outcome.detail = stem.filename().string().append(".ans").append(line).append(warning);
    }
    write_file(stem.string() + ".in", test.input);
    write_file(stem.string() + ".ans", answer);
    return outcome;
  }

  void note(const Outcome& outcome) {
    if (outcome.verdict == Verdict::unjudged) reject_test(outcome);
    has_bare_number_ = has_bare_number_ || outcome.has_bare_number;
    has_empty_input_ = has_empty_input_ || outcome.input_bytes == 0;
    if (!outcome.detail.empty()) close_calls_.push_back(outcome.detail);
  }

  /// Numbered files that this run did not write, which would pass for part of its set.
  std::set<std::string> stale_files() const {
    std::set<std::string> stale;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      const fs::path& file = entry.path();
      const bool is_numbered =
          file.stem().string().find_first_not_of("0123456789") == std::string::npos;
      const bool is_test = file.extension() == ".in" || file.extension() == ".ans";
      if (is_numbered && is_test && !names_.contains(file.filename()))
        stale.insert(file.filename());
    }
    return stale;
  }

  void print_warnings() const {
    const auto warn = [](const std::string& text) { std::cerr << "warning: " << text << '\n'; };
    std::ranges::for_each(close_calls_, warn);
    if (!close_calls_.empty())
      warn("compare those answers with a tolerance, not as text, or leave those tests out");
    if (has_empty_input_) warn(empty_input_advice);
    if (has_bare_number_) {
      warn(
          "answer() gave plain floating-point numbers, so their digits are not proven; return the "
          "result itself, or its entry(state)");
    }
    if (const std::set<std::string> stale = stale_files(); !stale.empty())
      warn("other numbered files were left as they were: " + listed(stale, 4));
  }

  const Settings& settings_;
  fs::path folder_;
  std::vector<TestId> tests_;
  std::set<std::string> names_ = list_names();  // of the files to write
  std::vector<std::string> close_calls_;
  bool has_bare_number_ = false;
  bool has_empty_input_ = false;
};

}  // namespace probdp::detail::judge
