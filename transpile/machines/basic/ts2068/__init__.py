"""The Timex/Sinclair 2068: the Spectrum's BASIC, with six more keywords."""
