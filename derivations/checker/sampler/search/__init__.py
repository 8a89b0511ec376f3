"""Points that meet the assumptions, and the places where a claim is likeliest to fail."""
