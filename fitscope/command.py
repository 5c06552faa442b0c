"""`fitscope`: start the app, passing any other option on to `streamlit run`."""

import argparse
import importlib
import os
import threading
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="fitscope", epilog="Other options go to `streamlit run`, as in --server.port 8600.", allow_abbrev=False
    )
    parser.add_argument("--content", type=Path, metavar="FOLDER", help="a folder of your own datasets and lessons")
    options, rest = parser.parse_known_args()
    if options.content:
        if not options.content.is_dir():
            parser.error(f"{options.content} is not a folder")
        os.environ["FITSCOPE_CONTENT"] = str(options.content.resolve())

    # Set here, not in config.toml, which a host reads too. An option on the command line wins.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    # The first page needs pandas, which can load while the server starts and the browser opens.
    threading.Thread(target=importlib.import_module, args=["pandas"], daemon=True).start()
    package = Path(__file__).parent
    installed = package / "app" / "app.py"
    cli.main(["run", str(installed if installed.exists() else package.parent / "app.py"), *rest], prog_name="streamlit")
