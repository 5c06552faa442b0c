"""Fitscope's speed and memory, beside a stock Streamlit app in the same run: `python -m benchmarks --help`."""
