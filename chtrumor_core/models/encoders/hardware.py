"""What this machine computes best with."""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import torch

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def best_device() -> torch.device:
    """Only the main thread gets Apple's GPU, because using it from two threads can end the process."""
    if _cuda_works():
        return torch.device("cuda")
    is_main_thread = threading.current_thread() is threading.main_thread()
    return torch.device("mps" if is_main_thread and torch.backends.mps.is_available() else "cpu")


@cache
def _cuda_works() -> bool:
    """PyTorch also counts a card that is too old for its kernels."""
    try:
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").add(1).item())
    except RuntimeError as error:
        logger.warning("The GPU can't be used, so the CPU does the work. %s", error)
        return False


def falling_back_to_cpu(network: torch.nn.Module, compute: Callable[[], Result]) -> Result:
    """If the GPU fails or runs out of memory, moves the network to the CPU and computes again."""
    try:
        return compute()
    except RuntimeError as error:
        if not any(sign in str(error) for sign in ("CUDA", "cuDNN", "MPS")):
            raise
        logger.warning("The GPU failed, so the CPU does the work. %s", error)
    network.cpu()
    return compute()


def training_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is tens of times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.autocast("cuda", dtype=torch.bfloat16, enabled=native)
    native = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=native)
