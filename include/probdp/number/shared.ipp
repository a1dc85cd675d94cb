#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/shared.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Owner::Owner(std::shared_ptr<const void> data) noexcept
    : data_(std::move(data)) {}
PROBDP_DEFAULTED_ONCE Owner::Owner(const Owner& other) noexcept = default;
PROBDP_DEFAULTED_ONCE Owner& Owner::operator=(const Owner& other) noexcept = default;
PROBDP_DEFAULTED_ONCE Owner::~Owner() = default;

}  // namespace probdp::detail
