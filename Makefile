# Every target installs what it lacks, and says so: Debian packages through apt-get, and PDFium and
# the Python tools under build/.

BIN := build/release/bin
DEV := build/venv/dev/bin
REFERENCE := build/venv/reference/bin
SCORER := build/venv/scorer/bin
PRESIDIO := build/venv/presidio/bin
LITEPARSE := build/venv/liteparse/bin
RAPIDOCR := build/venv/rapidocr/bin
MARKITDOWN := build/venv/markitdown/bin
LITELLM := build/venv/litellm/bin
WHEEL := build/venv/wheel/bin
OPEN_WEBUI := build/open-webui/loaders.py
PPOCR := build/ppocr
PDFIUM := build/pdfium/pypdfium2_raw/libpdfium.so
STAND_IN := build/stand-ins/gliner2
QWEN_STAND_IN := build/stand-ins/qwen3.5
CORPUS ?= ../shared/corpus
FUZZ_SECONDS ?= 60
LSAN := LSAN_OPTIONS=suppressions=$(abspath tests/leaks.supp):print_suppressions=0
TSAN := TSAN_OPTIONS=halt_on_error=1
SOURCES = $(shell find bench include python src tests tools -name '*.cc' -o -name '*.h')

export HUSHPAGE_CORPUS := $(abspath $(CORPUS))
export HUSHPAGE_PPOCR := $(abspath $(PPOCR))
configure = cmake --preset $(1) --log-level=WARNING -DHUSHPAGE_PDFIUM=$(abspath $(PDFIUM)) $(DEVICE_FLAGS) $(CMAKE_FLAGS)

.PHONY: all demo test lint format options parity scores accuracy bench sanitize fuzz fixtures clean
.PHONY: parity-pages parity-text parity-ocr bench-pages bench-redaction bench-text bench-ocr
.PHONY: build-packages test-build deb wheel test-wheel test-roots sanitize-threads bench-serve
.PHONY: accuracy-text accuracy-pages accuracy-reading bench-detector bench-reading train
.PHONY: accuracy-scans bench-scans bench-pdf bench-review accuracy-office bench-office bench-prompts bench-sandbox bench-fast bench-scaling
.NOTPARALLEL:

all: $(PDFIUM)
	$(call configure,release)
	cmake --build --preset release

deb: all
	@tools/install-packages test
	cpack --config build/release/CPackConfig.cmake -B build/release

wheel: $(WHEEL)/.installed
	@tools/install-packages wheel
	rm -rf build/dist
	$(WHEEL)/pip wheel --no-deps --wheel-dir build/dist/plain .
	$(WHEEL)/python -m tools.wheel.bundle build/dist/plain/*.whl build/dist
	rm -r build/dist/plain

# The model comes while the rest is built. If it fails to, the first command tries again.
demo: $(PDFIUM) $(if $(GPU),ggml)
	$(call configure,release)
	cmake --build --preset release --target hushpage_fetch_model
	$(BIN)/hushpage_fetch_model hushpage-pii & \
	  cmake --build --preset release --target hushpage_cli || { kill $$!; exit 1; }; wait
	$(BIN)/hushpage redact samples/note.txt
	$(BIN)/hushpage redact samples/letter.pdf --bar-label placeholder -o build/demo --overwrite
	$(BIN)/hushpage convert samples/letter.pdf

test: test-build $(DEV)/.installed $(LITELLM)/.installed $(OPEN_WEBUI) $(PPOCR)/rec/model.safetensors
	$(BIN)/hushpage_tests --gtest_brief=1
	$(BIN)/hushpage models pull granite-docling hushpage-pii bert-ner
	$(DEV)/pytest --numprocesses 2 --dist loadfile

# The installation from git takes the last commit.
test-wheel: wheel $(DEV)/.installed
	$(DEV)/pytest -m wheel

test-roots: wheel $(DEV)/.installed
	@tools/install-packages roots
	$(DEV)/pytest -m roots

lint: test-build $(DEV)/.installed
	@tools/install-packages lint
	clang-format --dry-run --Werror $(SOURCES)
	$(DEV)/ruff format --check
	$(DEV)/ruff check
	$(DEV)/mypy
	python3 -m tools.compiled_files build/release | xargs -n 1 -P "$$(nproc)" \
	  clang-tidy-22 -p build/release --config-file .clang-tidy --quiet

format: $(DEV)/.installed
	@tools/install-packages lint
	clang-format -i $(SOURCES)
	$(DEV)/ruff format

# Writes the option table into the files that spell it out.
options: all
	python3 -m tools.option_texts $(BIN)/hushpage

parity: parity-text parity-ocr parity-pages

parity-ocr: test-build $(QWEN_STAND_IN)/model.safetensors
	HUSHPAGE_QWEN=$(QWEN_STAND_IN) $(BIN)/hushpage_tests --gtest_filter='Qwen.Reads*:Qwen.ABucketLeaves*:Qwen.Stops*'

parity-text: all $(STAND_IN)/model.safetensors
	$(REFERENCE)/python -m tools.text_parity $(STAND_IN)

parity-pages: test-build $(DEV)/.installed
	$(DEV)/python -m tools.parity $(CORPUS)/goldens

scores: all $(SCORER)/.installed
	$(SCORER)/python -m tools.scores $(CORPUS) $(SCORE_FLAGS)

accuracy:
	$(MAKE) --keep-going accuracy-text accuracy-reading accuracy-scans accuracy-office accuracy-pages

# DETECTOR=NAME scores another one, and FAST=1 with --fast. KEPT_BACK=1 downloads texts in six more languages.
accuracy-text: all
	python3 -m tools.text_accuracy $(CORPUS) $(DETECTOR:%=--detector %) $(FAST:%=--fast) $(KEPT_BACK:%=--kept-back build/training)

accuracy-reading: all $(SCORER)/.installed $(LITEPARSE)/.installed
	$(SCORER)/python -m tools.reading_accuracy $(CORPUS)

accuracy-scans: all $(PPOCR)/rec/model.safetensors
	$(RAPIDOCR)/python -m tools.scan_accuracy $(CORPUS) $(PPOCR)

accuracy-office: all $(DEV)/.installed
	@tools/install-packages test
	$(DEV)/python -m tools.office_accuracy $(CORPUS)

accuracy-pages: all $(SCORER)/.installed
	$(SCORER)/python -m tools.scores $(CORPUS) --only cases --only bundle
	python3 -m tools.ocr_accuracy $(CORPUS)
	python3 -m tools.page_accuracy $(CORPUS)

# A target that one part misses does not keep the others from being measured.
bench:
	$(MAKE) --keep-going bench-reading bench-sandbox bench-scans bench-pdf bench-review bench-office bench-detector bench-text bench-redaction bench-serve bench-prompts bench-ocr bench-fast bench-scaling bench-pages

bench-fast: test-build
	$(DEV)/python -m tools.fast_parity $(CORPUS)/goldens

bench-scaling: all
	python3 -m bench.scaling $(CORPUS)/goldens/2305.03393v1-pg9.p1.png $(BENCH_FLAGS)

bench-reading: all $(REFERENCE)/.installed $(LITEPARSE)/.installed
	$(REFERENCE)/python -m bench.reading $(CORPUS)

bench-sandbox: all $(DEV)/.installed
	$(DEV)/python -m bench.sandbox $(CORPUS)

bench-scans: all $(PPOCR)/rec/model.safetensors
	@tools/install-packages test
	$(RAPIDOCR)/python -m bench.ocr_engines $(CORPUS) $(PPOCR)

bench-pdf: all
	@tools/install-packages ocrmypdf
	python3 -m bench.pdf_writing $(CORPUS)

bench-review: all $(DEV)/.installed
	PYTHONPATH=tests $(DEV)/python -m bench.review_page

bench-office: all $(MARKITDOWN)/.installed
	$(MARKITDOWN)/python -m bench.office $(CORPUS)

bench-detector: all $(PRESIDIO)/.spacy-model
	$(PRESIDIO)/python -m bench.detector $(CORPUS)

bench-ocr: all $(QWEN_STAND_IN)/model.safetensors
	$(REFERENCE)/python -m bench.qwen3_5 $(QWEN_STAND_IN)

bench-redaction: all $(PRESIDIO)/.spacy-model
	@tools/install-packages test
	$(PRESIDIO)/python -m bench.redaction $(CORPUS)

bench-serve: test-build
	PYTHONPATH=tests:build/release/site $(DEV)/python -m bench.serve

bench-prompts: test-build $(PRESIDIO)/.spacy-model
	PYTHONPATH=build/release/site $(PRESIDIO)/python -m bench.prompts $(CORPUS)

bench-text: test-build $(STAND_IN)/model.safetensors
	$(REFERENCE)/python -m bench.text $(STAND_IN)

bench-pages: test-build $(REFERENCE)/.installed
	$(REFERENCE)/python -m bench.run $(CORPUS)/goldens $(BENCH_FLAGS)

# Python cannot load a library that is built so, which leaves out the tests of the package.
sanitize: $(PDFIUM) $(DEV)/.installed $(LITELLM)/.installed $(OPEN_WEBUI) $(PPOCR)/rec/model.safetensors
	@tools/install-packages test
	$(call configure,sanitizers)
	cmake --build --preset sanitizers
	build/sanitizers/bin/hushpage_tests --gtest_brief=1
	$(LSAN) HUSHPAGE_BUILD=build/sanitizers $(DEV)/pytest -m 'not real_weights' --ignore tests/packaging --ignore tests/python

sanitize-threads: $(PDFIUM) $(DEV)/.installed
	@tools/install-packages test
	$(call configure,threads)
	cmake --build --preset threads --target hushpage_cli hushpage_tests
	$(TSAN) build/threads/bin/hushpage_tests --gtest_brief=1 --gtest_filter='*Shared*:Batching.*:ThreadPool.*'
	$(TSAN) HUSHPAGE_BUILD=build/threads HUSHPAGE_LOAD_SECONDS=120 $(DEV)/pytest tests/server/test_load.py

fuzz: $(PDFIUM)
	@tools/install-packages fuzz
	$(call configure,fuzz)
	cmake --build --preset fuzz --target hushpage_fuzzer hushpage_compound_fuzzer
	for fuzzer in fuzzer compound_fuzzer; do \
	  mkdir -p build/fuzz/corpus/$$fuzzer && \
	  build/fuzz/bin/hushpage_$$fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=10 -entropic=0 \
	    -dict=tests/fuzz/formats.dict -artifact_prefix=build/fuzz/ build/fuzz/corpus/$$fuzzer tests/fuzz/seeds || exit 1; \
	done

fixtures: $(REFERENCE)/.installed $(DEV)/.installed $(PPOCR)/rec/model.safetensors
	$(REFERENCE)/python -m tools.reference.yunet_weights models/yunet/model.safetensors
	$(REFERENCE)/python -m tools.reference.pixel_goldens $(PPOCR) tests/data
	$(REFERENCE)/python -m tools.reference.tiny_checkpoint tests/data/tiny-granite-docling
	$(REFERENCE)/python -m tools.reference.text_goldens tests/data
	$(REFERENCE)/python -m tools.reference.qwen3_5_stand_in tiny tests/data/tiny-qwen3.5
	for name in qwen3.5 deberta; do $(REFERENCE)/python -m tools.reference.record --max-tokens 6 \
	  tests/data/tiny-$$name tests/data/tiny-$$name/recording.json || exit; done
	$(REFERENCE)/python -m tools.reference.lora_stand_in tests/data
	$(REFERENCE)/python -m tools.reference.record tests/data/tiny-lora tests/data/tiny-lora/recording.json
	$(REFERENCE)/python -m tools.make_sample samples/letter.pdf
	$(REFERENCE)/python -m tools.reference.idefics3 samples/letter.pdf > tests/data/letter.json
	$(MAKE) demo
	$(REFERENCE)/python -m tools.draw_redaction samples/letter.pdf build/demo/letter.redacted.pdf docs/redaction.png
	$(DEV)/python -m tools.draw_conversion docs/conversion.png
	PYTHONPATH=tests $(DEV)/python -m tools.draw_review_page docs

# One thread, so that the sums keep their order. With the other settings, PyTorch keeps its memory and
# its kernels from step to step.
train: $(REFERENCE)/.installed
	OMP_NUM_THREADS=1 MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000 \
	  ONEDNN_PRIMITIVE_CACHE_CAPACITY=8192 $(REFERENCE)/python -m tools.training.train $(CORPUS) models/hushpage-pii
	$(REFERENCE)/python -m tools.reference.record models/hushpage-pii tests/data/hushpage-pii.json

clean:
	rm -rf build/release build/debug build/sanitizers build/fuzz

include devices.mk

build-packages:
	@tools/install-packages build

test-build: $(PDFIUM) $(DEV)/.installed
	@tools/install-packages test
	$(call configure,release) -DHUSHPAGE_TESTS=ON -DHUSHPAGE_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(DEV))/python
	cmake --build --preset release
	rm -rf build/release/site
	for part in program python; do cmake --install build/release --component $$part \
	  --prefix build/release/site/hushpage >/dev/null || exit; done

$(STAND_IN)/model.safetensors: tools/reference/stand_ins.py $(REFERENCE)/.installed
	$(REFERENCE)/python -m tools.reference.stand_ins $(STAND_IN)

$(QWEN_STAND_IN)/model.safetensors: tools/reference/qwen3_5_stand_in.py $(REFERENCE)/.installed
	$(REFERENCE)/python -m tools.reference.qwen3_5_stand_in full $(QWEN_STAND_IN)

$(PPOCR)/rec/model.safetensors: tools/reference/ppocr_weights.py $(RAPIDOCR)/.installed
	$(RAPIDOCR)/python -m tools.reference.ppocr_weights $(PPOCR)

# Only its document loaders, since the whole with its dependencies takes gigabytes.
$(OPEN_WEBUI): tools/requirements/open-webui.txt $(DEV)/.installed
	$(DEV)/pip install --quiet --upgrade --no-deps --no-compile --ignore-requires-python --target $(@D)/whole -r $<
	cp $(@D)/whole/open_webui/retrieval/loaders/main.py $@
	rm -r $(@D)/whole

# spaCy's models are not among Python's packages.
$(PRESIDIO)/.spacy-model: $(PRESIDIO)/.installed
	if command -v micromamba >/dev/null; then \
	  micromamba create -qy -p $(abspath build/spacy-model) --no-deps -c conda-forge spacy-model-en_core_web_lg=3.8.0 && \
	  cp -r $$(find build/spacy-model -name 'en_core_web_lg*' -type d -prune) $(PRESIDIO)/../lib/python3*/site-packages; \
	else $(PRESIDIO)/python -m spacy download en_core_web_lg; fi
	@touch $@

$(PDFIUM): tools/requirements/pdfium.txt | build-packages
	@echo "Installing PDFium into build/pdfium, from the wheel of $$(grep == $<)"
	python3 -m venv build/venv/pip
	build/venv/pip/bin/pip install --quiet --upgrade --no-deps --only-binary :all: --target build/pdfium -r $<
	@touch $@

build/venv/%/bin/.installed: $(wildcard tools/requirements/*.txt) | build-packages
	@echo "Installing the Python packages of tools/requirements/$*.txt into build/venv/$*"
	python3 -m venv build/venv/$*
	build/venv/$*/bin/pip install --quiet --no-compile -r tools/requirements/$*.txt
	@touch $@
