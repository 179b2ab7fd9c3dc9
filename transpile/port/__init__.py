"""Ports: Python that keeps what a program computes and shows, for a person to edit."""
