#include "formats/chunks.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/docling_json.h"
#include "formats/markdown_table.h"
#include "formats/prose.h"
#include "formats/text_size.h"
#include "formats/writers.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kChunksVersion = 1;

// Some text, and where it came from.
struct Piece {
  std::string text;
  std::vector<Region> regions;
  std::vector<std::string> items;
  std::string_view gap = "\n\n";  // Before it.
};

std::string words_of(const Block& block) {
  return replace_all(replace_all(trim(write_text({"", {Page{.blocks = {block}}}})), "\n\n", " "),
                     "\n", " ");
}

// Within a word an underscore is no emphasis, and a search for "PERSON_1" must find it.
std::string with_plain_underscores(std::string_view markdown) {
  const auto is_in_word = [](char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); };
  std::string text;
  for (std::size_t at = 0; at < markdown.size(); ++at) {
    const bool is_needless = at > 0 && at + 2 < markdown.size() &&
                             markdown.substr(at, 2) == "\\_" && is_in_word(markdown[at - 1]) &&
                             is_in_word(markdown[at + 2]);
    if (!is_needless) text += markdown[at];
  }
  return text;
}

// The regions that hold some rows of a table that runs over pages.
std::vector<Region> regions_of_rows(const Block& block, Range rows) {
  const std::vector<std::size_t>& starts = block.continued_rows;
  if (starts.size() + 1 != block.regions.size()) return block.regions;
  const auto index_of = [&](std::size_t row) {
    return std::ranges::upper_bound(starts, row) - starts.begin();
  };
  return {block.regions.begin() + index_of(rows.begin),
          block.regions.begin() + index_of(rows.end - 1) + 1};
}

class Chunker {
 public:
  explicit Chunker(const Document& document)
      : document_(document), references_(docling_references(document)) {}

  std::string write() && {
    for (const Page& page : document_.pages) {
      page_ = page.report.number;
      for (const Block& block : page.blocks) add(block);
    }
    leave_headings(0);
    return std::move(lines_);
  }

 private:
  struct Heading {
    int level;
    Piece piece;
    bool has_chunks = false;
  };

  void add(const Block& block) {
    if (block.is_furniture) return;
    if (block.kind == BlockKind::title || block.kind == BlockKind::heading)
      return add_heading(block);
    if (block.kind == BlockKind::list) return add_list(block);
    if (block.table.rows > 0 && block.table.columns > 0) return add_table(block);
    if (block.kind == BlockKind::group && block.text.empty()) {
      for (const Block& child : block.children) add(child);
      return;
    }
    add_prose(piece_of(block, markdown_of(block)));
  }

  void add_heading(const Block& block) {
    const int level = block.kind == BlockKind::title ? 0 : block.level;
    // A heading's words may be its first child. Any others are its section.
    const bool is_run = block.text.empty() && !block.children.empty();
    const Block& own = is_run ? block.children.front() : Block{.text = block.text};
    Piece piece{words_of(own), block.regions, {references_.at(&block)}};
    if (!piece.text.empty()) {
      leave_headings(level);
      headings_.push_back({level, std::move(piece)});
    }
    for (std::size_t i = is_run ? 1 : 0; i < block.children.size(); ++i) add(block.children[i]);
  }

  // A heading with nothing under it would be lost, so it becomes a text.
  void leave_headings(int level) {
    flush();
    while (!headings_.empty() && headings_.back().level >= level) {
      Heading left = std::move(headings_.back());
      headings_.pop_back();
      if (left.has_chunks) continue;
      add_prose(std::move(left.piece));
      flush();
    }
  }

  void add_list(const Block& list) {
    const std::vector<std::string> items = markdown_items_of(list);
    for (std::size_t i = 0; i < items.size(); ++i) {
      Piece piece = piece_of(list.children[i], items[i]);
      if (piece.regions.empty()) piece.regions = list.regions;
      if (i > 0) piece.gap = "\n";
      add_prose(std::move(piece));
    }
  }

  void add_table(const Block& block) {
    flush();
    for (const Block& caption : block.captions) add(caption);
    add_prose({block.text, block.regions, {references_.at(&block)}});
    const markdown::TableLines table = markdown::lines_of(block.table);
    const ChunkLimit limit = room();
    const std::size_t header_size = size_of(table.header, limit);
    const std::size_t first_row = block.table.rows - table.rows.size();
    if (table.rows.empty()) add_prose({table.header, block.regions, {references_.at(&block)}});
    for (Range rows; rows.begin < table.rows.size(); rows.begin = rows.end) {
      std::string text = table.header;
      // A caption shares the chunk of the first rows, if there is room.
      const auto size_of_row = [&](std::size_t row) {
        return size_of('\n' + table.rows[row], limit);
      };
      if (size_ + size_of("\n\n", limit) + header_size + size_of_row(rows.begin) > limit.size)
        flush();
      std::size_t size = header_size + (size_ > 0 ? size_ + size_of("\n\n", limit) : 0);
      for (rows.end = rows.begin;
           rows.end < table.rows.size() && (size += size_of_row(rows.end)) <= limit.size;
           ++rows.end)
        text += '\n' + table.rows[rows.end];
      if (rows.size() == 0) text = table.rows_as_prose[rows.end++];
      add_prose({text,
                 regions_of_rows(block, {first_row + rows.begin, first_row + rows.end}),
                 {references_.at(&block)}});
      flush();
    }
    for (const Block& note : block.footnotes) add(note);
    for (const Block& child : block.children) add(child);
  }

  Piece piece_of(const Block& block, const std::string& markdown) const {
    Piece piece{block.kind == BlockKind::code ? markdown : with_plain_underscores(markdown)};
    const std::span<const Block> alone(&block, 1);
    for_each_block(alone, [&](const Block& part) {
      piece.regions.insert(piece.regions.end(), part.regions.begin(), part.regions.end());
      const auto reference = references_.find(&part);
      if (reference != references_.end() && !reference->second.starts_with("#/groups"))
        piece.items.push_back(reference->second);
    });
    return piece;
  }

  // An embedding model is given the headings with the text, so they take from its tokens.
  ChunkLimit room() const {
    ChunkLimit limit = document_.chunk_limit;
    if (!limit.counts_tokens) return limit;
    std::size_t taken = 0;
    for (const Heading& heading : headings_) taken += size_of(heading.piece.text, limit);
    limit.size -= std::min(taken, limit.size * 3 / 4);
    return limit;
  }

  void add_prose(Piece piece) {
    const ChunkLimit limit = room();
    const std::string text = std::move(piece.text);
    for (const std::string_view part : cut_to_size(text, limit)) {
      const std::size_t size = size_of(part, limit);
      if (size_ + size_of(piece.gap, limit) + size > limit.size) flush();
      if (!open_.text.empty()) {
        open_.text += piece.gap;
        size_ += size_of(piece.gap, limit);
      }
      open_.text += part;
      size_ += size;
      open_.regions.insert(open_.regions.end(), piece.regions.begin(), piece.regions.end());
      open_.items.insert(open_.items.end(), piece.items.begin(), piece.items.end());
      if (piece.regions.empty() && page_ > 0) pages_.insert(page_);
      if (part.size() < trim(text).size()) flush();
    }
  }

  void flush() {
    if (open_.text.empty()) return;
    Json path = Json::array();
    for (Heading& heading : headings_) {
      path.push_back(heading.piece.text);
      heading.has_chunks = true;
    }
    Json boxes = Json::array();
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    open_.regions.erase(std::unique(open_.regions.begin(), open_.regions.end()),
                        open_.regions.end());
    for (const auto& [page, box] : open_.regions) {
      pages_.insert(page);
      boxes.push_back(
          {{"page", page},
           {"box",
            {rounded(box.left), rounded(box.top), rounded(box.right), rounded(box.bottom)}}});
    }
    open_.items.erase(std::unique(open_.items.begin(), open_.items.end()), open_.items.end());
    lines_ += Json{{"version", kChunksVersion},
                   {"document", document_.name},
                   {"index", count_++},
                   {"text", open_.text},
                   {"headings", path},
                   {"pages", pages_},
                   {"boxes", boxes},
                   {"items", open_.items}}
                  .dump() +
              '\n';
    open_ = {};
    pages_.clear();
    size_ = 0;
  }

  const Document& document_;
  const std::map<const Block*, std::string> references_;
  int page_ = 0;
  std::vector<Heading> headings_;
  Piece open_;
  std::set<int> pages_;
  std::size_t size_ = 0, count_ = 0;
  std::string lines_;
};

}  // namespace

std::string write_chunks(const Document& document) { return Chunker(document).write(); }

}  // namespace hushpage
