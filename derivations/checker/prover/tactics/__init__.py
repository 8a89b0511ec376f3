"""The search for a proof. Nothing here is trusted: it proposes, and the kernel checks."""
