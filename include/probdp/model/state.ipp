#pragma once

#include "probdp/model/state.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE TextStream::TextStream() { out_.imbue(std::locale::classic()); }

PROBDP_COMPILED_ONCE std::string TextStream::text() const { return out_.str(); }

PROBDP_DEFAULTED_ONCE TextStream::~TextStream() = default;

}  // namespace probdp::detail
