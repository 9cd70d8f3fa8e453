#pragma once

// All that the writer is told of a page. Lengths are in the page's units, as it is displayed.

#include <optional>

#include "image/page_source.h"

namespace hushpage::pdf {

struct PlacedImage {
  StoredImage image;
  Box place;
};

/// With no glyphs it lies unseen over its picture, to be searched and copied.
struct NewWord {
  std::string text;
  Quad place;  ///< One em high.
  std::vector<PrintedGlyph> glyphs;
  /// If the copied page prints it: the indices of that page's texts that begin in it.
  std::optional<std::vector<std::size_t>> copied_texts;
  bool has_space_after = true;
};

/// The place of a bar or a figure.
struct Area {
  Quad outline;
  bool is_painted = false;  ///< In black. Otherwise an image shows it already.
  std::optional<PlacedImage> label;
};

/// A part of the structure tree.
struct Element {
  /// What is on the page but not in the tree, as a running header is.
  static constexpr std::string_view kArtifact = "Artifact";

  std::string role;  ///< Such as "P". Without one, its words and areas belong to its parent.
  std::vector<Element> children;
  std::vector<NewWord> words;  ///< On each line from left to right.
  std::vector<Area> areas;

  std::string attributes;   ///< The entries of their dictionary.
  std::string actual_text;  ///< Read in place of its content.
  std::string description;  ///< Of a figure or a formula.
  /// Of a heading, whose role is "H" and whose bookmark has `title`. Lower levels stand above.
  int level = 0;
  std::string title;
};

struct NewPage {
  int number = 0;  ///< In its source, for the links of copied pages.
  double width = 0, height = 0;
  double points_per_unit = 1;
  int rotation = 0;      ///< In degrees, to be added to what it has.
  std::string language;  ///< As BCP 47 names it; empty if it is not known.
  std::string script;    ///< As ISO 15924 names it, for a document too short to tell its language.

  // In the order of painting.
  std::optional<CopiedPage> copied;
  std::vector<FlatShape> shapes;
  std::vector<PlacedImage> images;
  std::vector<PrintedGlyph> ornaments;  ///< Glyphs that are drawn as curves, and are no text.
  std::vector<Element> elements;        ///< In reading order.

  std::vector<GlyphOutline> outlines;
  /// The height of a strip below the page. The page shrinks, so that both fit its size.
  double footer = 0;
  std::string bookmark;  ///< If set, the bookmarks of the headings that follow stand under it.
};

}  // namespace hushpage::pdf
