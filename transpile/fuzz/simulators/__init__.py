"""Processor simulators that run the machines' own firmware."""
