#include "pdf/copy/stored_objects.h"

#include <algorithm>

#include "pdf/qpdf.h"

namespace hushpage::pdf {
namespace {

using Object = QPDFObjectHandle;
using Names = std::set<std::string>;

constexpr std::int64_t kGenerations = 65'536;

class Speller {
 public:
  Speller(QPDF& file, StoredSyntax& syntax) : file_(file), syntax_(syntax) {}

  void add_entry(const std::string& key, Object value) {
    // The old tags are gone, and so are the names of destinations.
    if (value.isNull() || key == "/StructParent" || key == "/StructParents") return;
    const bool may_be_named =
        (key == "/Dest" || key == "/D") && (value.isName() || value.isString());
    syntax_.text += Object::newName(key).unparse() + ' ';
    add(may_be_named ? destination_named(value) : value);
  }

  void add_entries(Object dictionary, const Names& but_for = {}) {
    for (const auto& [key, value] : dictionary.getDictAsMap()) {
      if (but_for.count(key) == 0) add_entry(key, value);
    }
  }

  // Many files give each page the resources of all.
  void add_resources(Object resources, const Names& used, const Names& but_for = {}) {
    for (auto& [kind, all] : resources.getDictAsMap()) {
      if (but_for.count(kind) > 0 || !all.isDictionary()) continue;
      syntax_.text += Object::newName(kind).unparse() + "<<";
      kind == "/ColorSpace" ? add_entries(all) : add_used(all, used);
      syntax_.text += ">>";
    }
  }

  void add_used(Object all, const Names& used) {
    for (const std::string& name : used) add_entry(name, all.getKey(name));
  }

  void add_value(Object value) {
    if (value.isDictionary()) {
      syntax_.text += "<<";
      add_entries(value);
      syntax_.text += ">>";
    } else if (value.isArray()) {
      syntax_.text += '[';
      for (const Object& item : value.getArrayAsVector()) add(item);
      syntax_.text += ']';
    } else {
      syntax_.text += (value.isString() ? value.unparseBinary() : value.unparseResolved()) + ' ';
    }
  }

 private:
  void add(Object value) {
    if (value.isDictionaryOfType("/Pages") || value.isDictionaryOfType("/Catalog"))
      value = Object::newNull();
    if (!value.isIndirect() || value.isScalar()) return add_value(value);
    syntax_.text += {StoredSyntax::kMark, ' '};
    syntax_.references.push_back(value.isDictionaryOfType("/Page")
                                     ? -page_number(value)
                                     : value.getObjectID() * kGenerations + value.getGeneration());
  }

  // Past the last for a page that is not in the file's tree.
  std::int64_t page_number(const Object& page) {
    const std::vector<Object>& pages = file_.getAllPages();
    const auto is_it = [&](const Object& other) { return other.getObjGen() == page.getObjGen(); };
    return std::find_if(pages.begin(), pages.end(), is_it) - pages.begin() + 1;
  }

  Object destination_named(Object name) {
    Object root = file_.getRoot();
    Object found = name.isName() ? root.getKey("/Dests").getKey(name.getName()) : Object::newNull();
    if (Object tree = root.getKey("/Names").getKey("/Dests");
        name.isString() && tree.isDictionary())
      QPDFNameTreeObjectHelper(tree, file_).findObject(name.getUTF8Value(), found);
    if (found.isDictionary()) found = found.getKey("/D");
    return found.isArray() ? found : name;
  }

  QPDF& file_;
  StoredSyntax& syntax_;
};

bool is_named(Object value, const Names& names) {
  return value.isName() && names.count(value.getName()) > 0;
}

bool is_grey_or_rgb(Object space) {
  if (!space.isArray()) return space.isNull() || is_named(space, {"/DeviceGray", "/DeviceRGB"});
  Object base = space.getArrayItem(1);
  if (is_named(space.getArrayItem(0), {"/Indexed"})) return !base.isArray() && is_grey_or_rgb(base);
  return is_named(space.getArrayItem(0), {"/ICCBased"}) && base.isStream();
}

bool is_plain_image(Object image) {
  if (!image.isImage(false)) return false;
  Object entries = image.getDict();
  const Names allowed = {
      "/BitsPerComponent", "/ColorSpace", "/Decode", "/DecodeParms", "/Filter", "/Height",
      "/Length",           "/ImageMask",  "/Name",   "/Subtype",     "/Type",   "/Width"};
  const Names keys = entries.getKeys();
  const std::vector<Object> filters = entries.getKey("/Filter").wrapInArray().getArrayAsVector();
  return std::includes(allowed.begin(), allowed.end(), keys.begin(), keys.end()) &&
         is_grey_or_rgb(entries.getKey("/ColorSpace")) &&
         std::none_of(filters.begin(), filters.end(), [](const Object& filter) {
           return is_named(filter, {"/LZWDecode", "/JPXDecode", "/Crypt"});
         });
}

bool is_plain_scan(QPDFPageObjectHelper& page, const FilteredContent& content) {
  Object resources = page.getAttribute("/Resources", false);
  return content.has_only_images && page.getAnnotations().empty() &&
         !page.getObjectHandle().hasKey("/Group") &&
         std::all_of(content.names.begin(), content.names.end(), [&](const std::string& name) {
           Object used = resources.getKey("/XObject").getKey(name);
           return (used.isNull() || is_plain_image(used)) &&
                  resources.getKey("/Properties").getKey(name).isNull();
         });
}

}  // namespace

StoredPage stored_page(QPDF& file, int index, const std::vector<ShownText>& texts,
                       bool drops_hidden_text) {
  QPDFPageObjectHelper page(file.getAllPages().at(index));
  FilteredContent content = filter_content(page, texts, drops_hidden_text);
  StoredPage stored;
  Speller entries(file, stored.entries);
  for (const char* key : {"/MediaBox", "/CropBox", "/BleedBox", "/TrimBox", "/ArtBox", "/UserUnit",
                          "/Group", "/Annots"})
    entries.add_entry(key, page.getAttribute(key, false));
  Object resources = page.getAttribute("/Resources", false);
  // A form without resources of its own may use any of the page's.
  for (auto& [name, form] : page.getFormXObjects()) {
    if (content.names.count(name) > 0 && !form.getDict().hasKey("/Resources")) {
      QPDFPageObjectHelper helper(form);
      content.names.merge(filter_content(helper, {}, false).names);
    }
  }
  Speller(file, stored.resources).add_resources(resources, content.names, {"/Font"});
  Speller(file, stored.fonts).add_used(resources.getKey("/Font"), content.names);
  Object rotation = page.getAttribute("/Rotate", false);
  stored.rotation = rotation.isInteger() ? rotation.getIntValueAsInt() / 90 % 4 * 90 : 0;
  stored.is_plain_scan = is_plain_scan(page, content);
  stored.has_fields = !page.getAnnotations("/Widget").empty();
  stored.content = {std::move(content.operators)};
  stored.texts = std::move(content.texts);
  return stored;
}

StoredObject stored_object(QPDF& file, std::int64_t id, bool drops_invisible_text) {
  StoredObject stored;
  Speller speller(file, stored.value);
  if (id == StoredObject::kLayers) {
    speller.add_entry("/OCProperties", file.getRoot().getKey("/OCProperties"));
    return stored;
  }
  if (id == StoredObject::kForm) {
    if (Object form = file.getRoot().getKey("/AcroForm"); form.isDictionary()) {
      stored.value.text += "/AcroForm<<";
      speller.add_entries(form, {"/XFA", "/SigFlags"});
      stored.value.text += ">>";
    }
    return stored;
  }
  Object object =
      file.getObjectByID(static_cast<int>(id / kGenerations), static_cast<int>(id % kGenerations));
  stored.is_stream = object.isStream();
  if (!stored.is_stream) {
    speller.add_value(object);
  } else if (drops_invisible_text && object.isFormXObject()) {
    QPDFPageObjectHelper form(object);
    stored.bytes = {filter_content(form, {}, true).operators};
    speller.add_entries(object.getDict(), {"/Length", "/Filter", "/DecodeParms"});
  } else {
    stored.bytes = {string_of(object.getRawStreamData())};
    speller.add_entries(object.getDict(), {"/Length"});
  }
  return stored;
}

}  // namespace hushpage::pdf
