"""The Timex/Sinclair 2068, as far as it differs from the Spectrum."""
