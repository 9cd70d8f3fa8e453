#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {

Claims recognize(const Search& search) {
  Claims claims;
  for (const auto recognizer : {
           find_detected,        find_patterns,     find_garbled,
           find_phones,          find_dates,        find_birth_dates,
           find_spoken,          find_handles,      find_cued,
           find_in_fields,

           find_names,           find_users_own,    find_spared,
           find_objections,      find_citations,    find_codes_of_machine_lines,
           find_in_name_columns, find_beside_names, find_addresses,
       })
    recognizer(search, claims);
  return claims;
}

}  // namespace hushpage::pii
