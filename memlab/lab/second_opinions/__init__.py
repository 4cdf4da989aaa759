"""Checks on a finished run that take a real model: judging its answers, and sending its requests again."""
