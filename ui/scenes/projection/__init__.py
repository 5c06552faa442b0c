"""Projection: y onto the span of typed vectors, or of a dataset's columns."""
