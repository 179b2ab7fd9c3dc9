"""What every machine and pass shares: graphs, dataflow, intervals and calls."""
