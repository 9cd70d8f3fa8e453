#include "catalog/lazy_reader.h"

#include "base/limits.h"
#include "base/observe.h"
#include "catalog/checkpoints.h"
#include "catalog/gpu_passes.h"
#include "catalog/ocr_engines.h"
#include "models/store.h"

namespace hushpage {

LazyReader::LazyReader(ReaderOptions options) : options_(std::move(options)) {
  if (options_.batch < 0 || options_.batch > limits::kBatch)
    fail(ErrorCode::usage, "a batch must be from 1 to ", limits::kBatch);
}

bool LazyReader::is_loaded() {
  const std::lock_guard lock(mutex_);
  return reader_ != nullptr;
}

std::size_t LazyReader::batch_size(const ReadOptions& options) {
  const std::lock_guard lock(mutex_);
  if (options_.batch > 0) return static_cast<std::size_t>(options_.batch);
  return reader_ ? reader_->batch_size(options) : 1;
}

std::shared_ptr<const Reader> LazyReader::load_model(const Observer& observer) const {
  const std::filesystem::path folder = obtain_model(options_.reader, reader_needs, observer).folder;
  const Compute compute = settle_device({options_.threads, options_.fast, options_.device}, folder);
  return ModelStore::obtain<Reader>(options_.models, folder, compute,
                                    [&] { return share_reader(load_reader(folder, compute)); });
}

const Reader& LazyReader::get(const Observer& observer) {
  const std::lock_guard lock(mutex_);
  if (!reader_) {
    if (options_.reader == kTextReader || options_.reader == kAutoReader)
      fail(ErrorCode::usage, "--reader ", options_.reader,
           " lays out whole pages. Use convert, or --reader ocr.");
    announce(observer, {Stage::load});
    reader_ =
        is_ocr_alone(options_.reader)
            ? make_ocr_reader(page_ocr_for(options_), options_.threads)
            : with_context(model_context(options_.reader), [&] { return load_model(observer); });
  }
  return *reader_;
}

PageImage LazyReader::render(PageSource& source, int index, const ReadOptions& options,
                             const Observer& observer, bool reads_text) {
  announce(observer, {Stage::render});
  if (is_ocr_alone(options_.reader)) get(observer);  // It needs no download.
  std::unique_lock lock(mutex_);
  Rendering first = reader_ ? reader_->rendering(options) : Rendering();
  lock.unlock();
  first.reads_text = reads_text;
  PageImage image = source.render(index, first);
  Rendering wanted = get(observer).rendering(options);
  wanted.reads_text = reads_text;
  if (wanted == first) return image;
  image = {};
  return source.render(index, wanted);
}

}  // namespace hushpage
