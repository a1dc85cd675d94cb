// The probdp command.
#include <utf8proc.h>

#include "catalog.hpp"

namespace {

/// Unicode's normal form C, in which an accent is joined to its letter.
std::string composed(std::string_view text) {
  const std::string ended(text);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(ended.c_str())), std::free);
  if (!normal)
    throw probdp::Error(probdp::detail::in_quotes(text) + " is not UTF-8; type it again");
  return reinterpret_cast<const char*>(normal.get());
}

}  // namespace

int main(int argc, char** argv) {
  using namespace probdp::catalog;
  const std::map<std::string, std::string> sources{
#if __has_include("modules.inc")
#include "modules.inc"
#endif
  };
  std::vector<CatalogEntry> problems;
  for (const auto& part : {chances(), expectations(), twins()}) {
    for (const CatalogEntry& entry : part) problems.push_back(entry);
  }
  for (CatalogEntry& entry : problems) entry.lesson.source = sources.at(entry.name);
  return probdp::detail::command_main(argc, argv, problems, composed);
}
