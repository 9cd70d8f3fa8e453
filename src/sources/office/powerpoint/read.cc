#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sources/office/drawings.h"
#include "sources/office/line.h"
#include "sources/office/powerpoint/comments.h"
#include "sources/office/powerpoint/powerpoint.h"
#include "sources/office/shapes.h"

namespace hushpage::office {
namespace {

constexpr double kEmuPerPoint = 12'700;

const Element& placeholder_of(const Element& shape) {
  return shape.child("p:nvSpPr").child("p:nvPr").child("p:ph");
}

bool is_title(const Element& shape) {
  return is_listed(placeholder_of(shape)["type"], " title ctrTitle ");
}

void add_shape(const Element& shape, const Shapes& shapes, std::vector<Block>& blocks) {
  const Element& placeholder = placeholder_of(shape);
  const std::string& type = placeholder["type"];
  if (shape.name == "p:grpSp") {
    for (const Element& held : shape.children) add_shape(held, shapes, blocks);
  } else if (is_listed(type, " ftr hdr dt sldNum ")) {
    if (std::string text = words_in(shape); !text.empty())
      blocks.push_back(
          {.kind = BlockKind::page_footer, .text = std::move(text), .is_furniture = true});
  } else if (placeholder) {
    // The bullets of a slide's body are its master's.
    shapes.add_text(shape.child("p:txBody"), is_title(shape) ? BlockKind::title : BlockKind::text,
                    type.empty() || type == "obj", blocks);
  } else {
    shapes.add(shape, blocks);
  }
}

void add_slide(const Element& slide, const Shapes& shapes, Page& page) {
  std::vector<Element> tree = slide.descendant("p:spTree").children;
  std::ranges::stable_partition(tree, is_title);
  for (const Element& shape : tree) {
    std::vector<Block> blocks;
    add_shape(shape, shapes, blocks);
    const std::optional<Box> box = box_of(shape);
    for_each_block(blocks, [&](Block& block) {
      if (box && box->width() >= 0 && box->height() >= 0)
        block.regions = {
            {page.report.number, Affine::scale(1 / kEmuPerPoint, 1 / kEmuPerPoint).bounds(*box)}};
    });
    std::ranges::move(blocks, std::back_inserter(page.blocks));
  }
}

void add_notes(const Element& notes, Page& page) {
  std::vector<Block> texts;
  for (const Element& shape : notes.descendant("p:spTree").children) {
    const bool is_margin = is_listed(placeholder_of(shape)["type"], " ftr hdr dt sldNum ");
    if (std::string text = words_in(shape); !text.empty() && !is_margin)
      texts.push_back({BlockKind::text, std::move(text)});
  }
  if (!texts.empty())
    page.blocks.push_back({.kind = BlockKind::heading, .text = "Notes", .level = 2});
  std::ranges::move(texts, std::back_inserter(page.blocks));
}

void add_comments(const Element& comments, const Element& authors, Page& page) {
  for (const Element& comment : comments.children) {
    const auto author = std::ranges::find_if(
        authors.children, [&](const Element& one) { return one["id"] == comment["authorId"]; });
    page.blocks.push_back(
        comment_of(author == authors.children.end() ? "" : (*author)["name"], words_in(comment)));
  }
}

}  // namespace

std::vector<Page> read_powerpoint(const sources::File& file, sources::DocumentReader& reader) {
  const Package package(file.input);
  const Element presentation = package.xml(package.main_part());
  const Shapes top(package, package.main_part(), reader);
  const Element authors = top.part(target_of(top.relations(), "commentAuthors"));
  const Element& size = presentation.child("p:sldSz");
  std::vector<Page> pages;
  for (const Element& id : presentation.child("p:sldIdLst").children) {
    const auto relation = top.relations().find(id["r:id"]);
    if (relation == top.relations().end()) continue;
    Page& page = pages.emplace_back(Page{{static_cast<int>(pages.size()) + 1},
                                         size.number("cx") / kEmuPerPoint,
                                         size.number("cy") / kEmuPerPoint});
    const Element slide = top.part(relation->second.target);
    if (is_hidden_slide(slide)) page.report.notes.emplace_back("this slide is hidden");
    const Shapes shapes(package, relation->second.target, reader);
    add_slide(slide, shapes, page);
    add_notes(shapes.part(target_of(shapes.relations(), "notesSlide")), page);
    const std::string comments = target_of(shapes.relations(), "comments");
    if (has_newer_comments(package, comments)) {
      reader.omissions.count(Hidden::comment, count_comments(package, comments));
    } else {
      add_comments(shapes.part(comments), authors, page);
    }
  }
  return pages;
}

}  // namespace hushpage::office
