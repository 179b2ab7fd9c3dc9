"""The Timex 2068's ROM, on the Spectrum's simulator."""
