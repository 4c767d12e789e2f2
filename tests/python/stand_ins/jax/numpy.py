from numpy import float32

__all__ = ["float32"]
