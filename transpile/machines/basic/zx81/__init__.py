"""The ZX81 and the Timex Sinclair 1000: their keywords, files and dialect."""
