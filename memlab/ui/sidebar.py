"""The sidebar of every page: the mental model."""

from memlab.learning import library


def active_model(user_id: str = library.DEFAULT_USER) -> str:
    """The name of this user's own mental model, which is made if there is none."""
    return library.active_name(user_id)


def show_named(user_id: str = library.DEFAULT_USER) -> None:
    """For this rerun, show the user's own model and not the comparison's."""


def draw() -> None:
    pass
