"""How a chat message is to be answered."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from registry.model.names import Text

RouteName = Literal["local", "registry", "save", "web", "research", "url"]


class RouteQuery(Struct, forbid_unknown_fields=True):
    """A chat message, as the user typed it."""

    message: Annotated[Text, Meta(examples=["明日の大阪の天気は？"])]


class Route(Struct):
    """Who should answer a message."""

    route: Annotated[
        RouteName,
        Meta(description="`registry` if `/v1/answer` answers it, and `local` if the model needs nothing from the web."),
    ]
    think: Annotated[bool, Meta(description="Whether a model that can think should.")]
