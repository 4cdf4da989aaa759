"""Open the web app (the default command)."""

import argparse

from memlab.cli._plugins import add_plugin_argument, announce_plugins
from memlab.cli._shared import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=positive, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_plugin_argument(parser)


def execute(args: argparse.Namespace) -> int:
    from memlab.ui.server import serve

    announce_plugins(args)
    serve(args.port, open_browser=not args.no_browser)
    return 0
