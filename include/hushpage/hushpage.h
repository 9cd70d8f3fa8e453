#ifndef HUSHPAGE_HUSHPAGE_H_
#define HUSHPAGE_HUSHPAGE_H_

/* The C API.
 *
 * Options. Make each struct with HUSHPAGE_INIT, which zeroes it and sets its `size`. Zero and NULL
 * mean the default, as on the command line, and so does a NULL struct. Later releases only add
 * members at the end. A member that this library does not know must be zero.
 *
 * Lifetime. What you pass in is borrowed for the call only. A function with a `result` sets it
 * whether it succeeds or fails, unless memory runs out, and you free it. What a result hands out
 * lives as long as the result, which does not depend on its session or model.
 *
 * Threads. Any number of threads may use one session, model or result at once; close or free it
 * only when none does. Callbacks run on the thread of their call, and must return to it.
 *
 * Errors. No exception leaves a function. Text is UTF-8.
 */

#include <stddef.h>
#include <stdint.h>

#include "hushpage/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */

#define HUSHPAGE_INIT(type) \
  { sizeof(type) }

/* The values are the command line's exit codes. */
typedef enum hushpage_status {
  HUSHPAGE_OK = 0,
  HUSHPAGE_INTERNAL_ERROR = 1,
  HUSHPAGE_USAGE_ERROR = 2,
  HUSHPAGE_INPUT_ERROR = 3,
  HUSHPAGE_PASSWORD_ERROR = 4,
  HUSHPAGE_MODEL_ERROR = 5,
  HUSHPAGE_PARTIAL = 6, /* There is a result, but text may be missing from it. */
  HUSHPAGE_VERIFICATION_ERROR = 7,
  HUSHPAGE_CANCELLED = 130
} hushpage_status;

typedef struct hushpage_result hushpage_result;
typedef struct hushpage_session hushpage_session;
typedef struct hushpage_model hushpage_model;

typedef struct hushpage_compute {
  size_t size;
  const char* device; /* "auto", "cpu" or "gpu" */
  int32_t threads;
  int32_t fast;
} hushpage_compute;

typedef struct hushpage_callbacks {
  size_t size;
  void* context;
  /* `stage` is such as "download", "vision", "decode" or "page_done". */
  void (*on_progress)(void* context, const char* stage, uint64_t done, uint64_t total);
  /* The model's own output as it is written, before any check. It does not end in a zero byte. */
  void (*on_text)(void* context, int32_t page, const char* text, size_t length);
  /* Asked between tiles, tokens and pages. Other than 0 ends the call with HUSHPAGE_CANCELLED. */
  int (*is_cancelled)(void* context);
} hushpage_callbacks;

typedef struct hushpage_extract_options {
  size_t size;
  const char* detector; /* A model handle has its own. */
  const char* labels;   /* Parted by commas. */
  const char* schema;   /* JSON */
  const char* aggregation;
  const float* threshold;
} hushpage_extract_options;

/* Results. These functions and the models' are also in the core library. */

HUSHPAGE_PUBLIC const char* hushpage_version(void);

/* Why a call failed or is partial; otherwise "". */
HUSHPAGE_PUBLIC const char* hushpage_result_message(const hushpage_result* result);
/* The result itself, followed by a zero byte that `length` does not count. `length` may be NULL. */
HUSHPAGE_PUBLIC const char* hushpage_result_data(const hushpage_result* result, size_t* length);
/* What else a session's job has to tell, as JSON: pages, words, verdict, flags. Otherwise "". */
HUSHPAGE_PUBLIC const char* hushpage_result_details(const hushpage_result* result);
HUSHPAGE_PUBLIC void hushpage_result_free(hushpage_result* result);

/* One model, from a checkpoint's folder. See core.h. */

typedef struct hushpage_pixels {
  size_t size;
  const uint8_t* rgb;
  size_t width, height;
  size_t stride; /* Bytes from one row to the next. */
} hushpage_pixels;

HUSHPAGE_PUBLIC hushpage_status hushpage_image_model_open(const char* folder,
                                                          const hushpage_compute* compute,
                                                          hushpage_model** model,
                                                          hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_text_model_open(const char* folder,
                                                         const hushpage_compute* compute,
                                                         hushpage_model** model,
                                                         hushpage_result** result);
HUSHPAGE_PUBLIC void hushpage_model_close(hushpage_model* model);

HUSHPAGE_PUBLIC hushpage_status hushpage_model_read(const hushpage_model* model,
                                                    const hushpage_pixels* pixels,
                                                    const char* prompt, size_t max_tokens,
                                                    const hushpage_callbacks* callbacks,
                                                    hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_model_extract(const hushpage_model* model,
                                                       const char* text, size_t length,
                                                       const hushpage_extract_options* options,
                                                       const hushpage_callbacks* callbacks,
                                                       hushpage_result** result);

/* The command line's jobs. A session loads each model at its first use, and keeps it. The data of a
 * result is what the command would print or write; no job writes a file but the vault. */

/* The file `path`, or if `data` is set, those bytes under that name. */
typedef struct hushpage_input {
  size_t size;
  const char* path;
  const void* data;
  size_t length;
} hushpage_input;

/* For converting. OCR takes `reader`, `lang`, `password`, `geometry` and `max_tokens`. */
typedef struct hushpage_read_options {
  size_t size;
  const char* reader;
  const char* lang;
  const char* password;
  const char* geometry;
  const char* to; /* One format. */
  const char* pages;
  const char* prompt;
  const char* pictures; /* "placeholder" or "embedded" */
  int32_t max_tokens;
  int32_t raw;
} hushpage_read_options;

/* For redacting. Scanning takes those before `to`. Restoring takes `format`, `encoding`, `field`,
 * `passphrase` and `vault`. */
typedef struct hushpage_redact_options {
  size_t size;
  const char* detector;
  const char* policy;
  const char* labels;    /* Parted by commas. */
  const char* operators; /* Such as "mask,email=remove". */
  const float* threshold;
  const char* reader;
  const char* lang;
  const char* password;
  const char* format;
  const char* encoding;
  const char* field;
  const char* passphrase;
  const char* to; /* One format. */
  const char* pictures;
  const char* bar_label;
  const char* findings; /* The content of a findings file, to apply in place of a search. */
  const char* vault;
  size_t dpi;
} hushpage_redact_options;

HUSHPAGE_PUBLIC hushpage_status hushpage_session_open(const hushpage_compute* compute,
                                                      hushpage_session** session,
                                                      hushpage_result** result);
HUSHPAGE_PUBLIC void hushpage_session_close(hushpage_session* session);

HUSHPAGE_PUBLIC hushpage_status hushpage_convert(hushpage_session* session,
                                                 const hushpage_input* input,
                                                 const hushpage_read_options* options,
                                                 const hushpage_callbacks* callbacks,
                                                 hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_ocr(hushpage_session* session, const hushpage_input* input,
                                             const hushpage_read_options* options,
                                             const hushpage_callbacks* callbacks,
                                             hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_extract(hushpage_session* session, const char* text,
                                                 size_t length,
                                                 const hushpage_extract_options* options,
                                                 const hushpage_callbacks* callbacks,
                                                 hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_scan(hushpage_session* session,
                                              const hushpage_input* input,
                                              const hushpage_redact_options* options,
                                              const hushpage_callbacks* callbacks,
                                              hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_redact(hushpage_session* session,
                                                const hushpage_input* input,
                                                const hushpage_redact_options* options,
                                                const hushpage_callbacks* callbacks,
                                                hushpage_result** result);
HUSHPAGE_PUBLIC hushpage_status hushpage_restore(hushpage_session* session,
                                                 const hushpage_input* input,
                                                 const hushpage_redact_options* options,
                                                 const hushpage_callbacks* callbacks,
                                                 hushpage_result** result);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
