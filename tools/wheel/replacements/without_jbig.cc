// Takes the place of libjbig, which is under the GPL, so that the wheel can hold Debian's libtiff
// with its security patches. libtiff then refuses a page that is compressed with JBIG.

#include <cstdlib>

// Any result but 0 is an error. The arguments are never looked at.
extern "C" {

void jbg_dec_init() {}
void jbg_dec_free() {}
int jbg_newlen() { return 0; }
int jbg_dec_in() { return 1; }
const char* jbg_strerror() { return "the wheel cannot read JBIG"; }

// libtiff calls these only after a page was decoded, or to write JBIG, which we never do.
void jbg_dec_getimage() { std::abort(); }
void jbg_dec_getsize() { std::abort(); }
void jbg_enc_init() { std::abort(); }
void jbg_enc_out() { std::abort(); }
void jbg_enc_free() { std::abort(); }
}
