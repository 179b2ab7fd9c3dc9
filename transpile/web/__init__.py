"""A static site on which listings are played, read and compiled, under Pyodide.

`site` writes it. `browser` is the part that runs there, in a worker.
"""
