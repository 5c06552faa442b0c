"""What the browser tests and the benchmarks share: a server, a browser, a driver for the stage, and a proxy."""
