"""One module for each framework."""

from ulpgate.adapters import cupy, jax, numpy, tensorflow, torch

ADAPTERS = {module.ADAPTER.name: module.ADAPTER for module in (numpy, torch, jax, tensorflow, cupy)}
