"""A plug-in that uses every method and attribute that the first release's manual names."""

import json

from memlab import Context, Exchange, Note, Strategy


class Ledger(Strategy):
    """A line for each turn, kept in a file."""

    id = "ledger"
    survives_restart, rewrites_text, ignores_budget = True, True, True
    colour, marker = "#008B8B", "diamond"

    def open(self):
        self.path = self.kit.folder / f"{self.kit.user_id}.json"
        self.saved = json.loads(self.path.read_bytes()) if self.path.exists() else {"lines": []}

    def remember(self, exchange):
        assert isinstance(exchange, Exchange) and self.history[-1].position == exchange.position
        assert exchange.user in exchange.text and list(exchange.note().turns) == [exchange.position]
        tools = " ".join(call.name for call in exchange.tools)
        place = f"{exchange.position} {exchange.session} {exchange.when:%Y-%m-%d}"
        self.saved["lines"].append([f"{place} | {exchange.user} | {tools} | {exchange.assistant}", exchange.position])

    def end_session(self):
        self.saved["first session ended"] = True

    def forget(self, topic):
        self.saved["lines"] = [line for line in self.saved["lines"] if topic not in line[0]]

    def close(self):
        self.path.write_text(json.dumps(self.saved), encoding="utf-8")

    def stored(self):
        return [Note(text, (position,)) for text, position in self.saved["lines"]]

    def context(self, message, budget):
        vector = self.kit.embedder(message)
        about = f"For {self.kit.user_id} on {self.kit.now:%Y-%m-%d}, {' and '.join(self.saved)}"
        assert self.kit.count(about) > 5
        return Context(
            [Note(f"{about}; similarity {vector @ vector:.2f}", ())], self.history.last(1, budget), self.stored()
        )
