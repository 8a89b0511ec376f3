"""Support vector machines: the margin, the dual, the soft margin and kernels."""
