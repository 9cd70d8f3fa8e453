#pragma once

/// Marks what the shared libraries export.
#define HUSHPAGE_PUBLIC __attribute__((visibility("default")))
