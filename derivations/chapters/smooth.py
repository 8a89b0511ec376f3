"""What a page's abstract function, such as f : R^n -> R, is to a chapter's NumPy code."""

from typing import Protocol

import numpy as np


class Smooth(Protocol):
    """Derivatives are by the first argument."""

    def __call__(self, *arguments: np.ndarray) -> float: ...

    def gradient(self, *arguments: np.ndarray) -> np.ndarray: ...

    def hessian(self, *arguments: np.ndarray) -> np.ndarray: ...
