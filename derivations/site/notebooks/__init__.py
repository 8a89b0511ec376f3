"""Notebooks: pages whose code is run at build time, and shown with its outputs."""
