"""One module for each framework."""

from ulpgate.audit.adapters import jax, numpy, tensorflow, torch

ADAPTERS = {module.ADAPTER.name: module.ADAPTER for module in (numpy, torch, jax, tensorflow)}
