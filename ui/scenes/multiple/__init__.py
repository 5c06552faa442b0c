"""Multiple regression: any number of features, and the surface that they give."""
