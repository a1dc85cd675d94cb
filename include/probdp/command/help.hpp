// How --help is laid out.
#pragma once

#include <CLI/CLI.hpp>

#include "probdp/io/text.hpp"

namespace probdp::detail {

/// The headings that flags stand under.
inline constexpr const char* parameter_flags = "Parameters";
inline constexpr const char* reading_flags = "How to read the file";
inline constexpr const char* question_flags = "What to ask";
inline constexpr const char* claim_flags = "What to check";
inline constexpr const char* number_flags =
    "What kind of number (a decimal with proven bounds by default)";
inline constexpr const char* output_flags = "Output";
inline constexpr const char* engine_flags = "How to solve";
inline constexpr const char* limit_flags = "Limits";

/// The flags that are added from now on stand under this heading.
inline void begin_group(CLI::App& app, const char* heading) {
  app.option_defaults()->group(heading);
}

/// In a long list, where it would come first and under a heading of its own.
inline void hide_help_flag(CLI::App& app) { app.get_help_ptr()->group(""); }

/// CLI11 would put after each flag all those that it excludes, which buries its meaning. The error
/// for such a pair names them.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    constexpr std::size_t longest_flag = 26;
    column_width(longest_flag);
    label("SUBCOMMAND", "...");
    label("Positionals", "Input");
  }

  /// The file of `export FILE` would stand twice.
  std::string make_usage(const CLI::App* app, std::string name) const override {
    return Formatter::make_usage(app, replaced(name, "export FILE", "export"));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    const std::string& meaning = option->get_description();
    if (option->get_required() && option->nonpositional()) return meaning + " (required)";
    const std::string fallback = option->get_default_str();
    return fallback.empty() || option->get_group() != parameter_flags
               ? meaning
               : meaning + " (default " + fallback + ")";
  }
};

}  // namespace probdp::detail
