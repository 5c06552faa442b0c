"""The data picker that every page shares."""

from ui.picker.editor import editor
from ui.picker.menu import data_menu

__all__ = ["data_menu", "editor"]
