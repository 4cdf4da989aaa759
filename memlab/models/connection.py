"""Which model to call, where, and with which key."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from memlab.base.errors import MemlabError
from memlab.base.settings import env
from memlab.models.prices import Price, find_price

if TYPE_CHECKING:
    from pydantic_ai.models import Model

BUILTIN = "builtin"
_OLLAMA_PORT = 11434
_VARIABLES = ("MEMLAB_MODEL", "MEMLAB_BASE_URL", "MEMLAB_API_KEY")


@dataclass(frozen=True)
class Connection:
    model: str = BUILTIN
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.base_url:
            _check_address(self.base_url)
            if self.builtin:
                raise MemlabError("A base URL needs the name of a model that it serves. Name the model too.")
        if self.api_key and not (self.api_key.isascii() and self.api_key.isprintable()):
            raise MemlabError("The API key holds a character that no key has. Copy it again.")

    @classmethod
    def configured(cls, model: str | None = None, base_url: str | None = None) -> "Connection":
        """Connect as the flags say, or else the environment. The environment's key never goes to another provider."""
        name = model or env("MEMLAB_MODEL") or BUILTIN
        if name == BUILTIN and not base_url and (model or not env("MEMLAB_BASE_URL")):
            return cls(name)
        address = base_url or env("MEMLAB_BASE_URL")
        for_another = not address and not same_provider(name, env("MEMLAB_MODEL") or name)
        return cls(name, address, None if for_another else env("MEMLAB_API_KEY"))

    @classmethod
    def typed(cls, model: str, base_url: str, api_key: str, in_use: "Connection | None" = None) -> "Connection":
        """Connect as typed on a page. With no key typed, a known key goes only where it went before."""
        name, address, key = model.strip(), base_url.strip() or None, api_key.strip() or None
        if not name:
            raise MemlabError("Name a model, such as anthropic:claude-haiku-4-5.")
        known = [(in_use.model, in_use.base_url, in_use.api_key)] if in_use else []
        for other, its_address, its_key in [*known, tuple(map(env, _VARIABLES))]:
            if address == its_address and (address or same_provider(name, other or "")):
                key = key or its_key
        return cls(name, address, key)

    @property
    def builtin(self) -> bool:
        return self.model == BUILTIN

    @property
    def self_hosted(self) -> bool:
        return bool(self.base_url) or self.model.startswith(("ollama:", "vllm:", "litellm:"))

    @property
    def costs_nothing(self) -> bool:
        """Say whether it runs on this computer and has no price. A priced model there is a proxy's, and is paid for."""
        return urlsplit(self.base_url or "").hostname in ("localhost", "127.0.0.1", "::1") and not self.price()

    @property
    def ollama(self) -> bool:
        return self.model.startswith("ollama:") or urlsplit(self.base_url or "").port == _OLLAMA_PORT

    def price(self) -> Price | None:
        """Give the model's price at this hour."""
        hour = datetime.now(UTC).replace(minute=30, second=0, microsecond=0)
        return None if self.builtin else find_price(self.model, hour)

    def without_key(self, text: str) -> str:
        """Hide every key in a text, since servers echo a wrong key in their errors."""
        keys = [self.api_key, *(value for name, value in os.environ.items() if name.endswith("_API_KEY"))]
        for key in keys:
            text = text.replace(key, "[key]") if key and len(key) > 3 else text
        return text

    def why_unusable(self, error: Exception) -> str:
        """Give pydantic-ai's reason for not opening a model, without its advice for programmers."""
        return self.without_key(str(error).split(" To try Pydantic AI")[0]).rstrip(".")

    def open(self) -> "Model":
        """Open the real model. Retries are the meter's job, so the client makes none."""
        from pydantic_ai.exceptions import UserError

        try:
            model: Any = self._compatible() if self.base_url else self._named()
        except (UserError, ValueError, ImportError) as error:
            cause = self.why_unusable(error)
            raise MemlabError(
                f"Cannot use the model {self.model!r}: {cause}. Name it as provider:model (such as "
                "anthropic:claude-haiku-4-5) with its key, or give the base URL of a server."
            ) from None
        if hasattr(getattr(model, "client", None), "max_retries"):
            model.client.max_retries = 0
        opened: Model = model
        return opened

    def _compatible(self) -> "Model":
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        name = re.sub(r"^(openai-chat|openai|ollama|vllm|litellm):", "", self.model)
        # OpenAI's newer models take only `max_completion_tokens`, which Ollama ignores; all others take `max_tokens`.
        newer = bool(re.search(r"\b(gpt-[5-9]|o\d)", name))
        profile: Any = {"openai_chat_supports_max_completion_tokens": newer}
        provider = OpenAICompatibleProvider(
            "server", base_url=self.base_url or "", api_key=self.api_key, profile=profile
        )
        return OpenAIChatModel(name, provider=provider)

    def _named(self) -> "Model":
        from pydantic_ai.models import infer_model
        from pydantic_ai.providers import infer_provider_class

        if not self.api_key:
            return infer_model(self.model)
        with_key: dict[str, Any] = {"api_key": self.api_key}
        return infer_model(self.model, provider_factory=lambda name: infer_provider_class(name)(**with_key))


def same_provider(model: str, other: str) -> bool:
    return model.partition(":")[0] == other.partition(":")[0]


def names_provider(model: str) -> bool:
    """Say whether a name begins with a provider, as `anthropic:claude-haiku-4-5` does and `llama3.2:3b` does not."""
    from pydantic_ai.providers import infer_provider_class

    with suppress(ValueError, ImportError):
        infer_provider_class(model.partition(":")[0])
        return ":" in model
    return False


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise MemlabError("The base URL is not a web address. Write it like http://localhost:11434/v1.")
    if parts.username or parts.password or parts.query:
        raise MemlabError("The base URL holds a password or a query, and is saved with runs. Give the key separately.")
