"""The course of a build: the gate, then each language, then the files."""
