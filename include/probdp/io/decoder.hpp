// Turns bytes into UTF-8 text, through iconv.
#pragma once

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "probdp/io/text.hpp"
#include "probdp/number/error.hpp"

namespace probdp::detail {

class Decoder {
 public:
  explicit Decoder(const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      throw Error("the encoding " + in_quotes(encoding) +
                  " is not known; give one that `iconv -l` lists, such as UTF-8 or WINDOWS-1251");
    }
    handle_.reset(opened);
  }

  /// Moves whole characters from the front of `bytes` to the end of `text`. False if it stopped at
  /// bytes that are no character. With no bytes, it gives up any letter that waits for an accent.
  bool decode(std::string& bytes, std::string& text) {
    constexpr std::size_t most_growth = 4;
    char* in = bytes.empty() ? nullptr : bytes.data();
    std::size_t left = bytes.size();
    std::size_t room = most_growth * (left + 1);
    text.resize(text.size() + room);
    char* out = text.data() + text.size() - room;
    const bool stopped = iconv(handle_.get(), &in, &left, &out, &room) == ~std::size_t{0};
    const bool is_valid = !stopped || errno != EILSEQ;
    text.resize(text.size() - room);
    bytes.erase(0, bytes.size() - left);
    return is_valid;
  }

 private:
  struct Close {
    void operator()(iconv_t handle) const { iconv_close(handle); }
  };

  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> handle_;
};

}  // namespace probdp::detail
