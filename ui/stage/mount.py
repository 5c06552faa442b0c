"""Puts the stage on a Streamlit page, and serves its scripts and plotly.js from this server."""

import gzip
import hashlib
import json
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit.components.v1 import declare_component
from streamlit.components.v2.types import ComponentRenderer

from ui.stage import lane

_WEB = Path(__file__).parent / "web"
_STAGE, _BELL = "stage", "bell"

# Streamlit sends this with every run, so all it does is fetch the rest. Addresses are relative, for hosts that
# put the app under a path.
_LOADER = """
const where = SOURCES;
const url = (path) => new URL(path, location.href).href;
const fetched = (tag, settings) => new Promise((onload, onerror) =>
  document.head.append(Object.assign(document.createElement(tag), settings, { onload, onerror })));
const plotly = fetched("script", { src: url(where.plotly), fetchPriority: "high" }).then(() => window.Plotly);
const sheets = ["page", "stage", "figures", "panel", "phone"];
const styled = sheets.map((name) => fetched("link", { rel: "stylesheet", href: url(`${where.web}${name}.css`) }));
for (const name of where.modules) fetched("link", { rel: "modulepreload", href: url(where.web + name) });
const [stage] = await Promise.all([import(url(where.web + "stage.js")), ...styled]);
export default (component) => stage.render(component, { plotly, katex: url(where.katex), lane: url(where.lane) });
"""


def _package(name: str) -> Path:
    spec = find_spec(name)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent


_PLOTLY = _package("plotly") / "package_data" / "plotly.min.js"


def _serve(name: str, folder: Path) -> str:
    return f"component/{declare_component(name, path=folder).name}/"


def serve_plotly_packed(server: Starlette) -> None:
    """Streamlit would compress plotly.js anew for each visitor, which holds everyone up as a class arrives."""

    @cache
    def packed() -> bytes:
        return gzip.compress(_PLOTLY.read_bytes(), 5)

    def send(request: Request) -> Response:
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return FileResponse(_PLOTLY)
        headers = {"content-encoding": "gzip", "vary": "accept-encoding", "cache-control": "public, max-age=31536000"}
        return Response(packed(), headers=headers, media_type="text/javascript")

    server.routes.insert(0, Route(f"/{{folder:path}}/{_PLOTLY.name}", send))


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    # Browsers cache these files, so each address names its version.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_WEB.iterdir()))).hexdigest()[:8]
    static = _package("streamlit") / "static"
    sources = {
        "web": _serve(f"web-{digest}", _WEB),
        "modules": [path.name for path in _WEB.glob("*.js")],
        "plotly": _serve(f"plotly-{version('plotly')}", _PLOTLY.parent) + _PLOTLY.name,
        "lane": lane.PATH,
        "katex": next(static.glob("static/js/katex.*.js")).relative_to(static).as_posix(),
    }
    return st.components.v2.component("stage", js=_LOADER.replace("SOURCES", json.dumps(sources)), isolate_styles=False)


def requests() -> list[Any]:
    """What the browser last sent in each of two ways, unchecked."""
    return [(st.session_state.get(key) or {}).get("request") for key in (_STAGE, _BELL)]


def show(reply: bytes) -> None:
    _component()(key=_STAGE, data=reply, on_request_change=lambda: None)


def hang_bell() -> None:
    """Lets the stage ask for a run of the whole page. A restarted server ignores requests to its old fragment."""
    _component()(key=_BELL, on_request_change=lambda: None)
