#include <re2/re2.h>

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "sources/compound/format.h"
#include "sources/compound/texts.h"
#include "sources/office/new_package.h"
#include "sources/office/word/shown_text.h"
#include "sources/office/word/word.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

constexpr std::string_view kAllowedSettings =
    " w:zoom w:displayBackgroundShape w:mirrorMargins w:gutterAtTop w:defaultTabStop"
    " w:autoHyphenation w:consecutiveHyphenLimit w:hyphenationZone w:doNotHyphenateCaps"
    " w:evenAndOddHeaders w:bookFoldPrinting w:characterSpacingControl w:footnotePr w:endnotePr"
    " w:compat m:mathPr w:themeFontLang w:clrSchemeMapping w:decimalSymbol w:listSeparator ";

// Word knows its own styles by their names, which are made of these words.
bool is_built_in(const std::string& style_name) {
  static const RE2 kName(
      R"((?i)(?:(?:normal|default|paragraph|font|table|grid|list|no|heading|title|subtitle|toc|)"
      R"(caption|header|footer|body|text|char|hyperlink|followedhyperlink|footnote|endnote|quote|)"
      R"(reference|intense|emphasis|strong|bullet|number|light|medium|dark|colorful|shading|accent|)"
      R"(balloon|annotation|comment|subject|plain|spacing|page|index|book|subtle|continue|indent|)"
      R"(block|macro|html|preformatted|code|placeholder|revision|of|figures|\(web\)|\d) ?)+)");
  return RE2::FullMatch(style_name, kName);
}

class Word final : public Application {
 public:
  Word(const Package& package, sources::Editor& editor)
      : package_(package),
        editor_(editor),
        relations_(package.relations_of(package.main_part())),
        styles_(package.optional_xml(target_of(relations_, "styles"))) {
    for (const auto& [id, style] : styles_.by_id()) {
      const std::string& name = style->child("w:name")["w:val"];
      std::string usual = name;
      std::erase_if(usual,
                    [](char byte) { return !is_ascii_letter(byte) && !is_ascii_digit(byte); });
      const bool stays = is_built_in(name) && lower_case(usual) == lower_case(id);
      style_ids_[id] = stays ? id : concat("Style", style_ids_.size() + 1);
    }
  }

  std::string_view folder() const override { return "word"; }

  void read(OpenPart& part) override {
    Element& root = part.root = package_.xml(part.old_name);
    sources::Omissions& omissions = editor_.omissions;
    if (!root.name.starts_with("w:")) return;
    if (part.type == "officeDocument") look_at_others(root);
    if (part.type == "settings") drop_settings(root);
    drop_unused_notes(root);
    accept_changes(root, omissions);
    drop_hidden_text(root, styles_, has_backdrop_, omissions);
    resolve_fields(root, false, omissions);
    for_each_element(root, [&](Element& element) { clean(element); });
    root.sweep();
  }

  void edit_names(OpenPart& part) override {
    sources::Texts texts(editor_);
    for (Element& style : part.root.children) {
      Element* name = style.name == "w:style" ? style.find("w:name") : nullptr;
      if (name == nullptr || is_built_in((*name)["w:val"])) continue;
      // Names must differ, and two people's placeholders need not.
      texts.add_name({(*name)["w:val"], [name, id = style["w:styleId"]](const std::string&) {
                        name->set("w:val", id);
                      }});
    }
    texts.flush();
  }

 private:
  void look_at_others(const Element& document) {
    has_backdrop_ = has_backdrop(document);
    for (const auto& [id, relation] : relations_) {
      sources::fault_in([&, &other = relation] {
        if (other.type == "header") has_backdrop_ |= has_backdrop(package_.xml(other.target));
        if (other.type == "comments" && !editor_.keeps_comments)
          editor_.omissions.count(Hidden::comment, package_.xml(other.target).children.size());
      });
    }
  }

  void drop_settings(Element& settings) const {
    std::erase_if(settings.children, [&](const Element& setting) {
      if (setting.is(" w:docVars w:mailMerge ")) editor_.omissions.count(Hidden::stored_data);
      return !setting.is(kAllowedSettings);
    });
  }

  // The main part comes first, so it has said which it still refers to.
  void drop_unused_notes(Element& notes) const {
    std::erase_if(notes.children, [&](const Element& note) {
      const bool is_unused = note.is(" w:footnote w:endnote w:comment ") &&
                             (!note.has("w:type") || note["w:type"] == "normal") &&
                             !referred_.contains(note.name + "Reference" + note["w:id"]);
      if (is_unused) editor_.omissions.count(Hidden::text);
      return is_unused;
    });
  }

  std::string bookmark_for(const std::string& name) {
    return bookmarks_.try_emplace(lower_case(name), concat("_Ref", bookmarks_.size() + 1))
        .first->second;
  }

  std::string style_id_for(const std::string& id) const {
    const auto known = style_ids_.find(id);
    return known == style_ids_.end() ? "Style0" : known->second;
  }

  void clean(Element& element) {
    std::erase_if(element.attributes,
                  [](const auto& one) { return one.first.starts_with("w:rsid"); });
    element.erase(
        " w:author w:date w:initials w14:paraId w14:textId w14:anchorId wp14:anchorId"
        " wp14:editId w:tooltip w:tgtFrame w:docLocation ");
    if (element.name == "w:comment") element.set("w:author", "Author");
    if (element.name.ends_with("Reference")) referred_.insert(element.name + element["w:id"]);
    if (element.name == "w:bookmarkStart") element.set("w:name", bookmark_for(element["w:name"]));
    if (element.has("w:anchor") && element.name == "w:hyperlink")
      element.set("w:anchor", bookmark_for(element["w:anchor"]));
    if (element.name == "w:hyperlink" && element.has("r:id")) element.unwrap();
    if (element.name == "w:style") element.set("w:styleId", style_id_for(element["w:styleId"]));
    if (element.is(
            " w:pStyle w:rStyle w:tblStyle w:basedOn w:next w:link w:styleLink w:numStyleLink "))
      element.set("w:val", style_id_for(element["w:val"]));
    if (Element* name = element.name == "w:abstractNum" ? element.find("w:name") : nullptr)
      name->remove();
    if (element.is(" w:rsid w:latentStyles w:aliases w:altName ") ||
        (!editor_.keeps_comments &&
         element.is(" w:commentRangeStart w:commentRangeEnd w:commentReference ")))
      element.remove();
  }

  const Package& package_;
  sources::Editor& editor_;
  Relations relations_;
  WordStyles styles_;
  bool has_backdrop_ = false;
  std::map<std::string, std::string> style_ids_, bookmarks_;
  std::set<std::string> referred_;
};

}  // namespace

void rebuild_word(const sources::File& file, sources::Editor& editor, const sources::Write& write) {
  const Package package(file.input);
  Word word(package, editor);
  NewPackage(package, word, editor).write(write);
}

}  // namespace hushpage::office
