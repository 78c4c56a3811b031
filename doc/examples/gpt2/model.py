"""GPT-2 on a device, where its weights and its caches of keys and values stay."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import kzig

# The variants of GPT-2 that set one of these otherwise would need other kernels.
SUPPORTED = {
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}
ROWS_PER_GROUP = 16


def check_config(config: Mapping[str, Any]) -> None:
    """Raises `ValueError` unless the kernels can run the model that this config.json describes."""
    if config.get("model_type") != "gpt2":
        raise ValueError(f"the model is not GPT-2: its model_type is {config.get('model_type')!r}")
    for key, supported in SUPPORTED.items():
        if config.get(key, supported) != supported:
            raise ValueError(f"the model's {key} is {config[key]!r}, but only {supported!r} is supported")


class Gpt2:
    """`config` and `weights` are the contents of a Hugging Face model's config.json and model.safetensors."""

    def __init__(self, device: kzig.Device, config: Mapping[str, Any], weights: Mapping[str, npt.NDArray[Any]]) -> None:
        check_config(config)
        self.weights = {}
        for name, tensor in weights.items():
            if name.endswith((".attn.bias", ".attn.masked_bias")):  # Causal masks, which `attend` does not need.
                continue
            # A block's matrices are stored with a column for each output.
            by_rows = tensor.T if ".c_" in name else tensor
            self.weights[name.removeprefix("transformer.")] = device.array(by_rows, np.float32)

        self.vocabulary, self.width = self.weights["wte.weight"].shape
        self.context = len(self.weights["wpe.weight"])
        self.heads: int = config["n_head"]
        self.end_of_text: int | None = config.get("eos_token_id")

        # The last layer has no bias, and as a rule shares its matrix with the embedding.
        self.weights.setdefault("lm_head.weight", self.weights["wte.weight"])
        self.weights.setdefault("lm_head.bias", device.zeros(self.vocabulary, np.float32))

        options = {
            "head_size": self.width // self.heads,
            "context": self.context,
            "epsilon": config["layer_norm_epsilon"],
        }
        self.kernels = device.compile(Path(__file__).with_name("kernels.zig"), optimize="fast", options=options)

        def floats(count: int) -> kzig.DeviceArray:
            return device.zeros(count, np.float32)

        cache_size = self.context * self.width
        self.caches = [(floats(cache_size), floats(cache_size)) for _ in range(config["n_layer"])]
        self.x, self.normal, self.attended = floats(self.width), floats(self.width), floats(self.width)
        self.qkv = floats(3 * self.width)
        self.hidden = floats(len(self.weights["h.0.mlp.c_fc.bias"]))
        self.logits = floats(self.vocabulary)
        self.choice = device.zeros(1, np.uint32)

    def generate(
        self, prompt: Sequence[int], count: int, temperature: float = 0, seed: int | None = None
    ) -> Iterator[int]:
        """Up to `count` tokens that follow the prompt, each made when it is asked for. A bad prompt raises at once."""
        if not prompt:
            raise ValueError("the prompt is empty")
        if count < 1:
            raise ValueError("at least one token must be generated")
        if len(prompt) + count > self.context:
            raise ValueError(f"the prompt is too long: {len(prompt)} + {count} new tokens exceed {self.context}")
        if not all(0 <= token < self.vocabulary for token in prompt):
            raise ValueError(f"the prompt has a token outside the model's vocabulary of {self.vocabulary}")

        for position, token in enumerate(prompt[:-1]):
            self.feed(token, position)

        def follow(token: int, first: int) -> Iterator[int]:
            seeds = np.random.default_rng(seed)
            for position in range(first, first + count):
                self.feed(token, position)
                token = self.predict(temperature, int(seeds.integers(2**32)))
                if token == self.end_of_text:
                    return
                yield token

        return follow(prompt[-1], len(prompt) - 1)

    def feed(self, token: int, position: int) -> None:
        """Queues the launches that take one token through every block, and leave the result in `x`."""
        of_token, of_position = self.weights["wte.weight"][token], self.weights["wpe.weight"][position]
        self.kernels.embed.over(self.width)(of_token, of_position, self.x)
        for layer, (keys, values) in enumerate(self.caches):
            self.normalize(f"h.{layer}.ln_1")
            self.linear(f"h.{layer}.attn.c_attn", self.normal, self.qkv)
            self.kernels.attend[self.heads](self.qkv, keys, values, position, self.attended)
            self.linear(f"h.{layer}.attn.c_proj", self.attended, self.x, "add")
            self.normalize(f"h.{layer}.ln_2")
            self.linear(f"h.{layer}.mlp.c_fc", self.normal, self.hidden, "gelu")
            self.linear(f"h.{layer}.mlp.c_proj", self.hidden, self.x, "add")

    def predict(self, temperature: float, seed: int) -> int:
        """The token after the one that was fed last. Only here does the host wait, and it reads four bytes."""
        self.normalize("ln_f")
        self.linear("lm_head", self.normal, self.logits)
        self.kernels.sample[1](self.logits, temperature, seed, self.choice)
        return int(self.choice.numpy()[0])

    def normalize(self, name: str) -> None:
        self.kernels.normalize[1](self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], self.x, self.normal)

    def linear(self, name: str, x: kzig.DeviceArray, out: kzig.DeviceArray, epilogue: str = "store") -> None:
        groups = math.ceil(len(out) / ROWS_PER_GROUP)
        self.kernels.linear[groups](self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], x, out, epilogue)
