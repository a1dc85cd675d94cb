// A message's remedy is code to a programmer, and a flag to someone who runs a command.
#pragma once

#include <string>

namespace probdp::detail {

/// While one lives, this thread's messages speak of flags.
class FlagWording {
 public:
  FlagWording();
  FlagWording(const FlagWording&) = delete;
  FlagWording& operator=(const FlagWording&) = delete;
  ~FlagWording();

 private:
  bool before_;
};

bool speaks_of_flags();

/// Whichever of the two the reader can act on. A fault in a model's own code needs no such choice,
/// as its remedy is always code.
const char* worded(const char* for_code, const char* for_flags);

/// A member of Options, such as max_bytes, or else its flag, --max-bytes.
std::string option_name(std::string member);

/// The commonest remedy, to follow "set".
std::string a_step_limit();

/// A sentence, for bounds that are too wide.
std::string remedy_for_truncation();

}  // namespace probdp::detail
