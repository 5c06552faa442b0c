"""Linear algebra on a design matrix and a target, for the pages that have them."""
