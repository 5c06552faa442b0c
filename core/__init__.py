"""The mathematics of Fitscope, and its table reader."""
