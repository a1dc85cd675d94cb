// Formats that are not read, and how to convert each.
#pragma once

#include <array>
#include <optional>

#include "probdp/io/text.hpp"

namespace probdp::detail {

struct ForeignFormat {
  std::string_view endings;    // each with a space after it
  std::string_view signature;  // the first bytes; may be empty
  std::string_view message;
};

/// .xls and .mat go by their signatures alone, as people give those endings to text too.
inline constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {".xlsx .xlsm .xlsb .ods .numbers ", "",
     "this is not a text file but a workbook; save the sheet as CSV"},
    {"", "\xD0\xCF\x11\xE0",
     "this is not a text file but an Excel workbook (.xls); save the sheet as CSV"},
    {".npy .npz ", "\x93NUMPY",
     "this is not a text file but a NumPy array (.npy or .npz); load it in Python, and write it "
     "with numpy.savetxt or scipy.io.mmwrite"},
    {".umb ", "",
     "this is not a text file but a model in the binary UMB format; have PRISM or Storm load it, "
     "and export it as .tra or .drn"},
    {".gz .tgz ", "\x1F\x8B",
     "this is not a text file but one compressed with gzip; unpack it with gunzip, or run "
     "`zcat FILE | probdp solve -`"},
    {".zip ", "PK\x03\x04",
     "this is not a text file but a ZIP archive, as an .xlsx workbook is; unpack it, or save the "
     "sheet as CSV"},
    {".bz2 ", "BZh91AY", "this is not a text file but one compressed with bzip2; unpack it"},
    {".xz ", "\xFD\x37zXZ", "this is not a text file but one compressed with xz; unpack it"},
    {".zst ", "\x28\xB5\x2F\xFD",
     "this is not a text file but one compressed with zstd; unpack it"},
    {".tar .7z .rar ", "", "this is not a text file but an archive; unpack it"},
    {".parquet .feather .pkl .pickle .h5 .hdf5 ", "PAR1\x15",
     "this is not a text file but stored data (Parquet, Feather, pickle or HDF5); load it with "
     "pandas, and write it with to_csv"},
    {".rds .rda .rdata ", "",
     "this is not a text file but R's stored data; load it in R, and write it with write.csv"},
    {"", "MATLAB 5.0 MAT-file",
     "this is not a text file but MATLAB's stored data; load it, and write it with writematrix"},
    {".pdf ", "%PDF", "this is not a text file but a PDF; copy the table, and save it as CSV"},
    {".xml .html .htm .graphml ", "<?xml",
     "this is XML or HTML, which is not read; save the table as CSV"},
    {".yaml .yml ", "", "this is YAML, which is not read; convert it to JSON"},
    {".dot .gv ", "digraph {",
     "this is a Graphviz diagram, which is not read; list its transitions as CSV"},
    {".prism .pm .nm .sm .jani ", "",
     "this is a model's source; export it as explicit files (prism -exportmodel model.all) or as "
     "DRN"},
});

/// Whether `endings`, each with a space after it, holds this one.
inline bool is_among(const std::string& ending, std::string_view endings) {
  return ending.size() > 1 && endings.find(ending + ' ') != std::string_view::npos;
}

/// The ending goes first, as several formats are ZIP or gzip inside.
inline std::optional<std::string_view> name_if_foreign(const std::string& ending,
                                                       std::string_view first_bytes) {
  for (const ForeignFormat& format : foreign_formats) {
    if (is_among(ending, format.endings)) return format.message;
  }
  for (const ForeignFormat& format : foreign_formats) {
    if (!format.signature.empty() && first_bytes.starts_with(format.signature))
      return format.message;
  }
  return std::nullopt;
}

}  // namespace probdp::detail
