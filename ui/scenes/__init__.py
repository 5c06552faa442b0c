"""From a state to a scene: figures, handles, readouts and working. Nothing here imports Streamlit."""
