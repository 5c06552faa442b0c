import pytest

from ui import text
from ui.workspace import Workspace


@pytest.fixture(autouse=True)
def _fresh_workspace():
    Workspace().enter()
    text.decimals.set(2)
