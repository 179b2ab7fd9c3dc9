"""Random programs and inputs for each machine."""
