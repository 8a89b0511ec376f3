"""The gate: what must hold before a site of derivations is built."""
