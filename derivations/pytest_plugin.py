"""Makes each step of a derivation a pytest item, in projects that ask for it."""
