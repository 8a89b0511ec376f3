"""Draws the chapters' figures at build time, and puts them on their pages."""
