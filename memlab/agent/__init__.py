"""The working agent and its tools."""
