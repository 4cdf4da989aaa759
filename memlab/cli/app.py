"""`memlab app` serves the web app."""

import argparse

from memlab.memory.strategies.parts import plugins
from memlab.ui.server import serve


def execute(args: argparse.Namespace) -> int:
    plugins.add_files(args.plugin)
    serve(args.port, open_browser=not args.no_browser)
    return 0
