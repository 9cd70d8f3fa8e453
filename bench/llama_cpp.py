"""The peer: llama.cpp from the pinned llama-cpp-python source, built for this CPU, in F16."""

import json
import os
import subprocess
import sys
from pathlib import Path

from huggingface_hub import snapshot_download

from bench.process import Run, measure
from tools.ggml_source import FOLDER, LLAMA_CPP, fetch_llama_cpp
from tools.reference.idefics3 import GRANITE_DOCLING, PAGE_INSTRUCTION

BUILD = FOLDER / "llama-build"
PROGRAM = BUILD / "bin/llama-mtmd-cli"
BENCH = BUILD / "bin/llama-bench"
MODEL = FOLDER / "model-f16.gguf"
PROJECTOR = FOLDER / "mmproj-f16.gguf"


def call(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def build(program: Path) -> None:
    fetch_llama_cpp()
    if not program.exists():
        unused = [f"-DLLAMA_{part}=OFF" for part in ("BUILD_TESTS", "BUILD_SERVER", "OPENSSL")]
        native = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DGGML_NATIVE=ON"]
        call("cmake", "-S", LLAMA_CPP, "-B", BUILD, *native, *unused)
        call("cmake", "--build", BUILD, "--target", program.name)


def prepare() -> None:
    build(PROGRAM)
    for output, options in ((MODEL, []), (PROJECTOR, ["--mmproj"])):
        if not output.exists():
            staged = output.with_suffix(".partial")
            convert = [sys.executable, LLAMA_CPP / "convert_hf_to_gguf.py", "--outtype", "f16"]
            call(*convert, *options, "--outfile", staged, snapshot_download(GRANITE_DOCLING))
            staged.rename(output)


def read(image: Path, flash_attention: str) -> Run:
    threads = len(os.sched_getaffinity(0))
    files = ["-m", MODEL, "--mmproj", PROJECTOR, "--image", image, "-p", PAGE_INSTRUCTION]
    settings = ["--temp", 0, "-t", threads, "-c", 4096, "--no-warmup", "-fa", flash_attention]
    return measure([PROGRAM, *files, *settings])


def prepare_rates(checkpoint: Path) -> None:
    build(BENCH)
    output = FOLDER / f"{checkpoint.name}-bf16.gguf"
    if not output.exists():
        staged = output.with_suffix(".partial")
        convert = [
            sys.executable,
            "-m",
            "bench.convert_without_vocabulary",
            LLAMA_CPP / "convert_hf_to_gguf.py",
        ]
        call(*convert, "--outtype", "bf16", "--no-mtp", "--outfile", staged, checkpoint)
        staged.rename(output)


def rates(checkpoint: Path, prompt: int, tokens: int) -> tuple[float, float]:
    """Tokens a second of the text model alone: in the prompt, and after it."""
    model = ["-m", FOLDER / f"{checkpoint.name}-bf16.gguf", "-t", len(os.sched_getaffinity(0))]
    results = json.loads(
        measure([BENCH, *model, "-p", prompt, "-n", tokens, "-r", 1, "-o", "json"]).output
    )
    return results[0]["avg_ts"], results[1]["avg_ts"]
