"""The one browser component, which draws every scene."""
