# GPUs and Arm: see docs/devices.md. ggml is built apart, under build/ggml, which `clean` spares.

GGML := build/ggml
GGML_SOURCE := $(GGML)/source/.unpacked
VULKAN_HEADERS := $(abspath $(GGML)/vulkan-headers)
NVML_HEADERS := $(abspath $(GGML)/nvml)
LAVAPIPE := $(abspath $(GGML)/lavapipe)
ARM_PACKAGES := build/arm-packages
ARM_SYSTEM := build/arm-program-packages
ARM_PROGRAM := build/aarch64-program

ifneq ($(filter test-gpu parity-gpu bench-gpu,$(MAKECMDGOALS)),)
GPU ?= vulkan
endif
ifneq ($(filter-out vulkan cuda metal cpu,$(GPU))$(word 2,$(GPU)),)
$(error GPU must be vulkan, cuda or metal, not "$(GPU)")
endif
DEVICE_FLAGS = -DHUSHPAGE_GPU=$(GPU)
NEEDS_vulkan := $(VULKAN_HEADERS)
NEEDS_cuda := $(NVML_HEADERS)

# The tests that take their Ops from tests/support/tested_ops.h, and those of ggml's alone.
GPU_TESTS := $(shell cat tests/ops/ggml/filter.txt)
test_gpu = HUSHPAGE_TEST_DEVICE=gpu $(1) $(BIN)/hushpage_tests --gtest_brief=1 --gtest_filter='$(GPU_TESTS)' && \
  HUSHPAGE_TEST_DEVICE=gpu $(1) $(DEV)/pytest tests/cli/test_devices.py $(2)
# qemu computes 200 times as slowly, so the longest inputs and the second runs are left out.
ARM_TESTS ?= -Model.UsesEveryPosition*:*WindowsOfLongWords*:Qwen.ImagesInABatch*:*/Deferred:Unforced/*
# The program's run leaves the networks to test-arm.
ARM_PROGRAM_SKIPPED := Model.*:Qwen.*:Gliner2.*:*/TinyModel.*:*/Kernels.*:*/Shared*:Rogue.*
ARM_WORKER := HUSHPAGE_WORKER=$(abspath $(ARM_PROGRAM))/emulated/bin/hushpage-worker
ARM_PROGRAM_TESTS ?= tests/codecs tests/pdf tests/formats tests/pii tests/sources tests/redaction/test_review.py
# ggml lists a software device only if asked, and we use it only if it is named.
ON_LAVAPIPE = $(addprefix VK_DRIVER_FILES=,$(wildcard $(LAVAPIPE)/share/vulkan/icd.d/lvp_icd.*.json)) \
  GGML_VK_VISIBLE_DEVICES=0 HUSHPAGE_GPU=Vulkan0

.PHONY: ggml test-gpu parity-gpu bench-gpu test-arm test-arm-program clean-arm

clean: clean-arm
all test-build: $(if $(GPU),ggml)
lint: $(GGML_SOURCE)

ggml: $(GGML_SOURCE) $(NEEDS_$(GPU))
	cmake -S cmake/ggml -B $(GGML)/$(GPU) -G Ninja --log-level=WARNING -DGPU=$(GPU) \
	  -DSOURCE=$(abspath $(GGML)/source) -DCMAKE_PREFIX_PATH=$(NEEDS_$(GPU)) $(GGML_FLAGS)
	cmake --build $(GGML)/$(GPU)

# On ggml's CPU back end, on lavapipe, and on this machine's GPU if it has one.
test-gpu: test-build $(DEV)/.installed $(if $(filter vulkan,$(GPU)),$(LAVAPIPE))
	$(BIN)/hushpage models pull granite-docling hushpage-pii
	$(call test_gpu,HUSHPAGE_GPU=CPU)
ifeq ($(GPU),vulkan)
	$(call test_gpu,$(ON_LAVAPIPE),-m 'not real_weights')
endif
	if $(BIN)/hushpage info | grep '^GPU .* MB$$'; then $(call test_gpu); fi

parity-gpu: test-build $(DEV)/.installed $(QWEN_STAND_IN)/model.safetensors $(STAND_IN)/model.safetensors
	HUSHPAGE_TEST_DEVICE=gpu HUSHPAGE_QWEN=$(QWEN_STAND_IN) $(BIN)/hushpage_tests --gtest_filter='Qwen.Reads*:Qwen.Stops*'
	$(BIN)/hushpage models verify --device gpu $(STAND_IN) $(QWEN_STAND_IN)
	$(DEV)/python -m tools.parity $(CORPUS)/goldens --device gpu --threads 2

bench-gpu: test-build $(REFERENCE)/.installed
	$(REFERENCE)/python -m bench.gpu

test-arm: $(ARM_PACKAGES)/.unpacked
	@tools/install-packages arm
	cmake --preset aarch64 --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset aarch64
	GTEST_FILTER='$(ARM_TESTS)' ctest --test-dir build/aarch64 --verbose

test-arm-program: $(ARM_SYSTEM)/.unpacked $(ARM_SYSTEM)/pdfium $(DEV)/.installed
	@tools/install-packages arm && tools/install-packages test
	cmake --preset aarch64-program --log-level=WARNING $(CMAKE_FLAGS) \
	  -DHUSHPAGE_PDFIUM=$(abspath $(ARM_SYSTEM))/pdfium/pypdfium2_raw/libpdfium.so
	cmake --build --preset aarch64-program --target hushpage_cli hushpage_render hushpage_replay hushpage_tests
	mkdir -p $(ARM_PROGRAM)/emulated/bin
	for name in bin/hushpage bin/hushpage_render bin/hushpage_replay lib/hushpage/hushpage-worker; do \
	  printf '#!/bin/sh\nexec qemu-aarch64 -L %s -cpu cortex-a76 %s "$$@"\n' $(abspath $(ARM_SYSTEM))/root \
	    $(abspath $(ARM_PROGRAM))/$$name | install /dev/stdin $(ARM_PROGRAM)/emulated/bin/$${name##*/}; done
	$(ARM_WORKER) GTEST_FILTER='-$(ARM_PROGRAM_SKIPPED)' ctest --test-dir $(ARM_PROGRAM) --verbose
	$(ARM_WORKER) HUSHPAGE_BUILD=$(ARM_PROGRAM)/emulated $(DEV)/pytest -m 'not real_weights' $(ARM_PROGRAM_TESTS)

clean-arm:
	rm -rf build/aarch64 $(ARM_PROGRAM)

$(GGML_SOURCE): tools/ggml_source.py | $(PDFIUM)
	build/venv/pip/bin/python -m tools.ggml_source $(@D)
	@touch $@

# ggml needs newer headers than Debian 12 has.
$(VULKAN_HEADERS):
	@tools/install-packages vulkan
	@if printf '#include <vulkan/vulkan.h>\nVkLayerSettingEXT s;' | c++ -xc++ -fsyntax-only - 2>/dev/null; then \
	  mkdir -p $@; \
	elif command -v micromamba >/dev/null; then \
	  echo "Installing Vulkan's headers from conda-forge into $@"; \
	  micromamba create -qy -p $@ --no-deps -c conda-forge libvulkan-headers=1.4.341 spirv-headers=1.4.350; \
	else \
	  echo "This system's Vulkan headers are too old. Install micromamba, or put Vulkan-Headers and" \
	    "SPIRV-Headers 1.4 under the prefix $@" >&2; exit 1; \
	fi

# Debian 12's lavapipe, Mesa 22.3, crashes under ggml.
$(LAVAPIPE):
	@if command -v micromamba >/dev/null; then \
	  echo "Installing lavapipe from conda-forge into $@"; \
	  micromamba create -qy -p $@ -c conda-forge mesa-lavapipe=26.2.3; \
	else \
	  echo "No micromamba: using the system's lavapipe, which must be newer than Mesa 22.3"; \
	  tools/install-packages lavapipe; \
	fi

# Not every CUDA toolkit has nvml.h.
$(NVML_HEADERS): | $(PDFIUM)
	@echo "Installing NVIDIA's nvidia-nvml-dev into $@"
	build/venv/pip/bin/pip install --quiet --no-deps --target $@ nvidia-nvml-dev==13.0.87

$(ARM_PACKAGES)/.unpacked: tools/unpack-arm-packages
	tools/unpack-arm-packages $(@D) core
	@touch $@

$(ARM_SYSTEM)/.unpacked: tools/unpack-arm-packages tools/install-packages
	tools/unpack-arm-packages $(@D) program
	@touch $@

$(ARM_SYSTEM)/pdfium: tools/requirements/pdfium.txt | $(PDFIUM)
	build/venv/pip/bin/pip install --quiet --upgrade --no-deps --only-binary :all: \
	  --platform manylinux2014_aarch64 --target $@ -r $<
	@touch $@
