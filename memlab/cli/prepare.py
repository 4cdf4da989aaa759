"""`memlab prepare` fetches, packs or unpacks the built-in models."""

import argparse

from memlab.builtin.model_files import built_in_models, pack, unpack
from memlab.cli.terminal import showing_progress


def execute(args: argparse.Namespace) -> int:
    if args.source:
        unpack(args.source)
    for number, model in enumerate(built_in_models()):
        if (model.needed or args.embedder) and (model.loads or not (args.source and model.present)):
            with showing_progress():
                model.fetch()
        if (found := built_in_models()[number]).present:
            print(f"Ready: {found.name}, which {found.purpose}.")
    if args.to:
        pack(args.to)
        print(f"Packed into {args.to} ({args.to.stat().st_size / 1e6:.0f} MB). Unpack it with `memlab prepare --from`.")
    return 0
