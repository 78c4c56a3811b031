#!/usr/bin/env python3
"""Continues a prompt with GPT-2, and prints the text as it comes."""

# The Hugging Face clients need not be installed where types are checked.
# mypy: disable-error-code="import-not-found"

import argparse
import json
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from model import Gpt2, check_config
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

import kzig


def fetch(model: str, name: str) -> str:
    """The path of one of a model's files, from its folder or else from the Hugging Face Hub."""
    if not Path(model).is_dir() and not model.startswith((".", "/")):
        return str(hf_hub_download(model, name))
    path = Path(model, name)
    if not path.is_file():
        raise FileNotFoundError(f"there is no {name} in '{model}'")
    return str(path)


def generate(args: argparse.Namespace) -> None:
    config = json.loads(Path(fetch(args.model, "config.json")).read_bytes())
    check_config(config)  # Before the weights are downloaded.
    tokenizer = Tokenizer.from_file(fetch(args.model, "tokenizer.json"))
    model = Gpt2(kzig.Device(args.device), config, load_file(fetch(args.model, "model.safetensors")))
    tokens = model.generate(tokenizer.encode(args.prompt).ids, args.tokens, args.temperature, args.seed)

    print(args.prompt, end="", flush=True)
    # A token may end within a character, whose bytes the stream holds back until it has them all.
    stream = DecodeStream()
    for token in tokens:
        print(stream.step(tokenizer, token) or "", end="", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("prompt")
    parser.add_argument("--model", default="distilbert/distilgpt2", help="a name on the Hub, or a folder")
    parser.add_argument("--device", help="a name that 'kzig devices' lists, in place of the first GPU")
    parser.add_argument("--tokens", type=int, default=40, help="how many tokens to add at most")
    parser.add_argument("--temperature", type=float, default=0.7, help="0 always takes the most likely token")
    parser.add_argument("--seed", type=int, help="makes a run repeatable")
    try:
        generate(parser.parse_args())
    except (ValueError, OSError, kzig.Error) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
