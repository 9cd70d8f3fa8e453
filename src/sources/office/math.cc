#include "sources/office/math.h"

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

std::string latex_of_text(std::string_view text) {
  static const std::map<std::string_view, const char*> names = {
      {"α", "alpha"},      {"β", "beta"},      {"γ", "gamma"},      {"δ", "delta"},
      {"ε", "epsilon"},    {"ζ", "zeta"},      {"η", "eta"},        {"θ", "theta"},
      {"ι", "iota"},       {"κ", "kappa"},     {"λ", "lambda"},     {"μ", "mu"},
      {"ν", "nu"},         {"ξ", "xi"},        {"π", "pi"},         {"ρ", "rho"},
      {"σ", "sigma"},      {"τ", "tau"},       {"υ", "upsilon"},    {"φ", "phi"},
      {"χ", "chi"},        {"ψ", "psi"},       {"ω", "omega"},      {"Γ", "Gamma"},
      {"Δ", "Delta"},      {"∆", "Delta"},     {"Θ", "Theta"},      {"Λ", "Lambda"},
      {"Ξ", "Xi"},         {"Π", "Pi"},        {"Σ", "Sigma"},      {"Φ", "Phi"},
      {"Ψ", "Psi"},        {"Ω", "Omega"},     {"±", "pm"},         {"∓", "mp"},
      {"×", "times"},      {"÷", "div"},       {"⋅", "cdot"},       {"∙", "cdot"},
      {"≤", "leq"},        {"≥", "geq"},       {"≠", "neq"},        {"≈", "approx"},
      {"≡", "equiv"},      {"∞", "infty"},     {"∂", "partial"},    {"∇", "nabla"},
      {"∈", "in"},         {"∉", "notin"},     {"⊂", "subset"},     {"⊆", "subseteq"},
      {"∪", "cup"},        {"∩", "cap"},       {"∀", "forall"},     {"∃", "exists"},
      {"→", "rightarrow"}, {"←", "leftarrow"}, {"⇒", "Rightarrow"}, {"…", "ldots"},
      {"⋯", "cdots"},      {"∑", "sum"},       {"∏", "prod"},       {"∐", "coprod"},
      {"∫", "int"},        {"∬", "iint"},      {"∭", "iiint"},      {"∮", "oint"},
      {"⋃", "bigcup"},     {"⋂", "bigcap"},    {"⋀", "bigwedge"},   {"⋁", "bigvee"},
      {"⟨", "langle"},     {"⟩", "rangle"},    {"⌊", "lfloor"},     {"⌋", "rfloor"},
      {"⌈", "lceil"},      {"⌉", "rceil"},     {"‖", "Vert"},       {"\\", "backslash"}};
  std::string latex;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = code_point_at(text, at).end;
    const std::string_view sign = Range{at, end}.in(text);
    const bool is_reserved = std::string_view("{}%#$&_").find(sign) != std::string_view::npos;
    latex += names.contains(sign) ? concat('\\', names.at(sign), ' ')
                                  : concat(is_reserved ? "\\" : "", sign);
  }
  return latex;
}

std::string joined(const Element& holder, std::string_view name, const std::string& separator) {
  std::string latex;
  bool is_first = true;
  for (const Element& child : holder.children) {
    if (child.name != name) continue;
    latex += std::exchange(is_first, false) ? "" : separator;
    latex += name == "m:mr" ? joined(child, "m:e", " & ") : latex_of(child);
  }
  return latex;
}

std::string accent_of(const std::string& mark) {
  static const std::map<std::string, const char*> names = {
      {"\u0300", "grave"}, {"\u0301", "acute"}, {"\u0303", "tilde"},
      {"\u0304", "bar"},   {"\u0305", "bar"},   {"\u0307", "dot"},
      {"\u0308", "ddot"},  {"\u030C", "check"}, {"\u20D7", "vec"}};
  return names.contains(mark) ? names.at(mark) : "hat";
}

}  // namespace

std::string latex_of(const Element& equation) {
  const std::string& name = equation.name;
  const auto part = [&](const char* key) { return "{" + latex_of(equation.child(key)) + "}"; };
  const auto script = [&](const char* mark, const char* key) {
    return part(key) == "{}" ? "" : mark + part(key);
  };
  const auto setting = [&](const char* key, const std::string& usual) {
    const Element& own = equation.child(name + "Pr").child(key);
    return own ? own["m:val"] : usual;
  };
  const auto bracket = [&](const char* key, const char* usual) {
    return setting(key, usual).empty() ? "." : latex_of_text(setting(key, usual));
  };
  if (equation.is(" m:t w:t ")) return latex_of_text(equation.text);
  if (name == "m:f") return "\\frac" + part("m:num") + part("m:den");
  if (equation.is(" m:sSub m:sSup m:sSubSup ")) {
    const std::string base = latex_of(equation.child("m:e"));
    return (base.size() == 1 ? base : "{" + base + "}") + script("_", "m:sub") +
           script("^", "m:sup");
  }
  if (name == "m:sPre") return "{}" + script("_", "m:sub") + script("^", "m:sup") + part("m:e");
  if (name == "m:rad") {
    const std::string degree = latex_of(equation.child("m:deg"));
    return "\\sqrt" + (degree.empty() ? "" : "[" + degree + "]") + part("m:e");
  }
  if (name == "m:nary")
    return latex_of_text(setting("m:chr", "∫")) + script("_", "m:sub") + script("^", "m:sup") +
           part("m:e");
  if (name == "m:d") {
    return "\\left" + bracket("m:begChr", "(") + joined(equation, "m:e", setting("m:sepChr", "|")) +
           "\\right" + bracket("m:endChr", ")");
  }
  if (name == "m:func") return "\\operatorname" + part("m:fName") + part("m:e");
  if (name == "m:acc") return "\\" + accent_of(setting("m:chr", "")) + part("m:e");
  if (name == "m:bar")
    return (setting("m:pos", "bot") == "top" ? "\\overline" : "\\underline") + part("m:e");
  if (name == "m:groupChr")
    return (setting("m:pos", "bot") == "top" ? "\\overbrace" : "\\underbrace") + part("m:e");
  if (name == "m:limLow") return "\\underset" + part("m:lim") + part("m:e");
  if (name == "m:limUpp") return "\\overset" + part("m:lim") + part("m:e");
  if (name == "m:m")
    return "\\begin{matrix}" + joined(equation, "m:mr", " \\\\ ") + "\\end{matrix}";
  if (name == "m:eqArr")
    return "\\begin{array}{c}" + joined(equation, "m:e", " \\\\ ") + "\\end{array}";
  std::string latex;
  for (const Element& child : equation.children) latex += latex_of(child);
  return latex;
}

}  // namespace hushpage::office
