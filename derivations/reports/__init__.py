"""A `Report`, written out for a person, a program or GitHub."""
