"""memlab: which memory should my LLM agent have, and what will it cost me?"""

__version__ = "0.1.0"
