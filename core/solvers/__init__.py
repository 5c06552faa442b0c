"""The algorithms behind the losses. Each takes checked arrays; docs/methods.md explains them."""
