// libFuzzer targets for each reader of users' text. PROBDP_FUZZ names the one to run. A reader may
// throw probdp::Error; what it accepts must be a sound model.
#include <cstdlib>
#include <probdp/file/formats.hpp>
#include <probdp/probdp.hpp>
#include <probdp/verify/model_check.hpp>

#include "../cli/grid_file.hpp"

namespace {

using namespace probdp;
using detail::Format;
using detail::LineReader;

void require(bool holds) {
  if (!holds) std::abort();
}

/// The three ways to hold a number must agree.
void fuzz_number(const std::string& text) {
  detail::CellNumbers().read(text);
  const detail::Numeral numeral = detail::NumeralScanner(text).scan();
  detail::Figures figures;
  const std::optional<detail::Figure> figure = figures.make(numeral);
  if (!figure) return;
  const Rational exact = parse_rational(text);
  require(figures.exact(*figure) == exact);
  require(Rational(Ratio::parse(text)) == exact);
}

/// The first byte picks the query. Form feeds part a .tra from its .lab, .srew and .trew.
void fuzz_model(const std::string& text, Format format) {
  if (text.empty()) return;
  const auto bit = [&](unsigned i) { return (static_cast<unsigned char>(text[0]) >> i & 1U) != 0; };
  const Query query{.ask = bit(0) ? Query::Ask::reward : Query::Ask::chance,
                    .objective = Objective::maximize,
                    .normalize = bit(1),
                    .by_columns = bit(2) && format == Format::table,
                    .max_bytes = 200'000'000};
  std::map<std::string, std::string> files;
  std::istringstream parts(text.substr(1));
  for (const char* ending : {"", ".lab", ".srew", ".trew"}) {
    if (std::string part; std::getline(parts, part, '\f')) files[ending] = part;
  }
  const auto beside = [&](const std::string& ending) {
    return files.contains(ending) ? std::optional(LineReader(ending, files[ending])) : std::nullopt;
  };
  const LoadedDecisionProcess model(
      read_network(LineReader("file", files[""]), format, beside, query), query);
  require(std::ranges::none_of(check_model(model).findings, &Finding::fatal));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const named = std::getenv("PROBDP_FUZZ");
  const std::string target = named != nullptr ? named : "table";
  const std::string text(data, data + size);
  try {
    if (target == "number") fuzz_number(text);
    if (target == "table") fuzz_model(text, Format::table);
    if (target == "prism") fuzz_model(text, Format::prism);
    if (target == "drn") fuzz_model(text, Format::drn);
    if (target == "grid") catalog::GridFile(LineReader("file", text)).read();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
