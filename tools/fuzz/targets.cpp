// libFuzzer targets for each reader of users' text. PROBDP_FUZZ names the one to run. A reader may
// throw probdp::Error; what it accepts must be a sound model.
#include <cstdlib>
#include <probdp/file/explicit/files_beside.hpp>
#include <probdp/file/formats.hpp>
#include <probdp/probdp.hpp>
#include <probdp/verify/model_check.hpp>

#include "../cli/grid_file.hpp"

namespace {

using namespace probdp;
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

/// The first byte picks the query. Form feeds part the file from those beside it, and from the
/// text of --start.
void fuzz_model(const std::string& text, const std::string& name, bool sequences = false) {
  if (text.empty()) return;
  std::map<std::string, std::string> files;
  std::istringstream parts(text.substr(1));
  for (const char* ending :
       {"", "start", ".lab", ".srew", ".trew", ".sta", ".state.rew", ".x.trans.rew"}) {
    if (std::string part; std::getline(parts, part, '\f') && !part.empty()) files[ending] = part;
  }
  const auto bit = [&](unsigned i) { return (static_cast<unsigned char>(text[0]) >> i & 1U) != 0; };
  const Query query{.ask = bit(0) ? Query::Ask::reward : Query::Ask::chance,
                    .start = files["start"],
                    .objective = Objective::maximize,
                    .normalize = bit(1),
                    .by_columns = bit(2),
                    .max_bytes = 20'000'000,
                    .returns = bit(3),
                    .sequences = sequences};
  const auto open = [&](const std::string& ending) -> std::optional<LineReader> {
    if (!files.contains(ending)) return std::nullopt;
    return LineReader(ending, LineReader::Content{files[ending]});
  };
  const auto endings = [&] {
    const auto keys = std::views::keys(files);
    return std::vector(keys.begin(), keys.end());
  };
  LineReader file(name, LineReader::Content{files[""]});
  const LoadedDecisionProcess model(read_network(file, {open, endings}, query), query);
  require(std::ranges::none_of(check_model(model).findings, &Finding::fatal));
}

void fuzz_grid(const std::string& text) {
  LineReader file("file", LineReader::Content{text});
  catalog::GridFile(file).read();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const named = std::getenv("PROBDP_FUZZ");
  const std::string target = named != nullptr ? named : "table";
  const std::string text(data, data + size);
  try {
    if (target == "number") fuzz_number(text);
    if (target == "table" || target == "runs") fuzz_model(text, "file", target == "runs");
    for (const std::string ending : {"json", "mtx", "tra", "drn"}) {
      if (target == ending) fuzz_model(text, "file." + ending);
    }
    if (target == "grid") fuzz_grid(text);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
