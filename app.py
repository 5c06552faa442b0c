"""Fitscope's entry point: `streamlit run app.py`."""

from ui import navigation

navigation.run()
