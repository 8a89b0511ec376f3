"""Terms, facts and logic. With the rules in `theories`, the only code that can make a proof."""
