"""Graphs, the dataflow solver, and what is known about calls."""
