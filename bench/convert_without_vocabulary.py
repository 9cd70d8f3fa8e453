"""Runs llama.cpp's converter, which rejects a WordLevel tokenizer, with the vocabulary left out.

usage: convert_without_vocabulary.py CONVERTER ARGUMENT...
"""

import importlib
import runpy
import sys
from pathlib import Path


def main() -> None:
    del sys.argv[0]
    sys.path[:0] = [str(Path(sys.argv[0]).parent / name) for name in (".", "gguf-py")]

    def leave_out(model: object) -> None:
        writer = vars(model)["gguf_writer"]
        writer.add_tokenizer_model("none")
        writer.add_vocab_size(vars(model)["hparams"]["vocab_size"])

    importlib.import_module("conversion.qwen").Qwen3_5TextModel.set_vocab = leave_out
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
