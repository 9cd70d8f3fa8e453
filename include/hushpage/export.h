#pragma once

/* Marks what the shared libraries export. Before a namespace's name, Clang 14 takes only C++'s
 * spelling. */
#ifdef __cplusplus
#define HUSHPAGE_PUBLIC [[gnu::visibility("default")]]
#else
#define HUSHPAGE_PUBLIC __attribute__((visibility("default")))
#endif
