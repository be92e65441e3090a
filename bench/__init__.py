"""Measures keyreel beside its peers."""
