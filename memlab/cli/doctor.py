"""`memlab doctor` says what this machine is missing."""

import argparse

from memlab.lab.doctor import checks
from memlab.models.connection import Connection


def execute(args: argparse.Namespace) -> int:
    failed = False
    for check in checks(lambda: Connection.configured(args.model, args.base_url)):
        print(f"{'ok  ' if check.passed else 'FAIL'}  {check.subject}: {check.detail}", flush=True)
        failed |= not check.passed
    return int(failed)
