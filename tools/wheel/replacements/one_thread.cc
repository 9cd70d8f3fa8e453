// Takes the place of libgomp, which is under the GPL. Tesseract links it, but we run Tesseract on
// one thread. So a parallel region is a plain call, as libgomp's manual describes it for a team of
// one.

#include <utility>

namespace {

struct Sections {
  unsigned begun = 0, count = 0;
};
thread_local Sections sections;

}  // namespace

extern "C" {

int omp_get_num_threads() { return 1; }
int omp_get_thread_num() { return 0; }

void GOMP_parallel(void (*region)(void*), void* data, unsigned /*threads*/, unsigned /*flags*/) {
  region(data);
}

void GOMP_parallel_sections(void (*region)(void*), void* data, unsigned /*threads*/, unsigned count,
                            unsigned /*flags*/) {
  const Sections outer = std::exchange(sections, {0, count});
  region(data);
  sections = outer;
}

// The number of the next section, from 1, or 0 after the last.
unsigned GOMP_sections_next() { return sections.begun < sections.count ? ++sections.begun : 0; }
void GOMP_sections_end_nowait() {}
}
