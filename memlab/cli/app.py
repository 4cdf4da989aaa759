"""Open the web app (the default command)."""

import argparse

from memlab.cli._plugins import add_plugin_argument, announce_plugins
from memlab.cli._shared import positive
from memlab.settings import APP_ROOT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=positive, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_plugin_argument(parser)


def execute(args: argparse.Namespace) -> int:
    from streamlit.web.cli import main

    announce_plugins(args)
    # Flags beat any Streamlit settings that the user has; the theme comes from the file beside the script.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.showEmailPrompt=false"]
    flags += [f"--server.port={args.port}"] if args.port else []
    flags += ["--server.headless=true"] if args.no_browser else []
    main(["run", str(APP_ROOT / "streamlit_app.py"), *flags], prog_name="streamlit", standalone_mode=False)
    return 0
