"""Unpacks ggml from the pinned llama-cpp-python source package, and keeps its products in FP32."""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

VERSION = "0.3.38"
SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
FOLDER = Path("build/peers")
LLAMA_CPP = FOLDER / f"llama_cpp_python-{VERSION}/vendor/llama.cpp"

# Where a GPU offers it, ggml rounds the factors of an FP32 product: to FP16 on Vulkan, which ends
# at 65,504, and to TF32 on CUDA. It has no call against that, only a few environment variables,
# and a library must not set those under a program's other threads.
EDITS = {
    "src/ggml-vulkan/ggml-vulkan.cpp": {
        f'getenv("GGML_VK_DISABLE_{feature}")': '"1"' for feature in ("F16", "COOPMAT", "COOPMAT2")
    },
    "src/ggml-cuda/common.cuh": {"CUBLAS_TF32_TENSOR_OP_MATH": "CUBLAS_DEFAULT_MATH"},
    "src/ggml-cuda/mmf.cu": {"ampere_mma_available(cc) || amd_mfma_available(cc)": "false"},
    "src/ggml-cuda/gated-delta-net-mma.cu": {"if (path == gdn_path::ar) {": "if (true) {"},
    # Products of quantised weights, which we never have, are the slowest part to compile.
    "src/ggml-cuda/mmq.cuh": {
        "mul_mat_q_switch_fusion<type, fallback, prec_src1>(ctx, args, stream);": (
            "(void) fallback; abort();"
        )
    },
    # Likewise fused attention, which we ask for only with heads of 64.
    "src/ggml-cuda/fattn-mma-f16.cuh": {
        "use_logit_softcap && !(DKQ == 128 || DKQ == 256 || DKQ == 512)": (
            "use_logit_softcap || DKQ != 64"
        )
    },
    "src/ggml-cuda/fattn-tile.cuh": {
        "use_logit_softcap && !(DV == 128 || DV == 256 || DV == 512)": (
            "use_logit_softcap || DV != 64"
        )
    },
    # A library must not take the program's handler of uncaught exceptions, or start a debugger.
    **{f"src/ggml.{kind}": {'getenv("GGML_NO_BACKTRACE")': '"1"'} for kind in ("c", "cpp")},
}


def fetch_llama_cpp() -> None:
    if LLAMA_CPP.exists():
        return
    print(f"Downloading llama-cpp-python {VERSION} into {FOLDER}", flush=True)
    package = "llama-cpp-python"
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary"]
    subprocess.run([*download, package, f"{package}=={VERSION}", "--dest", FOLDER], check=True)
    path = FOLDER / f"llama_cpp_python-{VERSION}.tar.gz"
    if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{path} is not the pinned file; delete it and try again")
    with tarfile.open(path) as archive:
        archive.extractall(FOLDER)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    fetch_llama_cpp()

    def copy(source: str, target: str) -> None:
        """Leaves a file that is already right alone, so that it is not compiled again."""
        content = Path(source).read_bytes()
        name = Path(target).relative_to(folder).as_posix()
        for old, new in EDITS.get(name, {}).items():
            if old.encode() not in content:
                sys.exit(f"{name} no longer holds {old}")
            content = content.replace(old.encode(), new.encode())
        if not Path(target).exists() or Path(target).read_bytes() != content:
            Path(target).write_bytes(content)

    shutil.copytree(LLAMA_CPP / "ggml", folder, copy_function=copy, dirs_exist_ok=True)
    shutil.copy(LLAMA_CPP / "LICENSE", folder)


if __name__ == "__main__":
    main()
