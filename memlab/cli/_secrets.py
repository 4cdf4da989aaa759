"""Masking the secrets of a conversation before it is sent to a model or saved."""

import argparse
from typing import TYPE_CHECKING

from memlab.cli._shared import say

if TYPE_CHECKING:
    from memlab.conversation.scenario import Scenario


def add_mask_argument(parser: argparse.ArgumentParser, default: bool = True) -> None:
    parser.add_argument(
        "--mask-secrets",
        action=argparse.BooleanOptionalAction,
        default=default,
        help="mask passwords, API keys and card numbers first (the default, except for `import`)",
    )


def screened(args: argparse.Namespace, scenarios: "list[Scenario]") -> "list[Scenario]":
    """Say what secrets the conversations hold, and mask them unless the user said not to."""
    from memlab.builtin.masking import masked_scenario, secrets_notice

    notice = secrets_notice(scenarios)
    if not notice:
        return scenarios
    if not args.mask_secrets:
        say(f"{notice} Add --mask-secrets to keep them from a real model and out of what is saved.")
        return scenarios
    say(f"{notice} They were masked; --no-mask-secrets keeps them.")
    return [masked_scenario(scenario) for scenario in scenarios]
