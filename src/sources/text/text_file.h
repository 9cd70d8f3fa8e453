#pragma once

#include "sources/text/piece.h"

namespace hushpage::sources {

/// An open text file, whose encoding and format are settled. Failures give the cause alone.
struct TextFile {
  /// `name` gives the extension.
  TextFile(Input bytes, const std::filesystem::path& name, const TextOptions& options)
      : source(std::move(bytes)),
        encoding(choose_encoding(source, options.encoding)),
        format(options.format ? *options.format
                              : choose_format(name, decoder(), !options.fields.empty())),
        fields(options.fields) {}

  Decoder decoder() const { return {source, encoding}; }
  Transcoder encoder() const { return {kUtf8, encoding}; }
  std::unique_ptr<PieceReader> pieces() const { return read_pieces(decoder(), format, fields); }

  Input source;
  std::string encoding;
  TextFormat format;
  std::vector<std::string> fields;
};

}  // namespace hushpage::sources
