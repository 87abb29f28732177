"""Low-rank adapters, which peft trains. They are saved as two small matrices for each layer."""

import re

from torch import nn

_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


def add_adapters(transformer: nn.Module, rank: int, from_layer: int) -> None:
    from peft import LoraConfig, inject_adapter_in_model  # slow to import, and only training needs it

    targets = [
        name
        for name, module in transformer.named_modules()
        if isinstance(module, nn.Linear)
        and (number := _LAYER_NUMBER.search(f".{name}"))
        and int(number[1]) >= from_layer
    ]
    # With alpha equal to the rank, the update is exactly up @ down.
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), transformer)
