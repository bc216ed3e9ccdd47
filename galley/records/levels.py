from enum import IntEnum


class Level(IntEnum):
    """What a member of a team may do. Each level includes those below it."""

    VIEWER = 1
    EDITOR = 2
    PUBLISHER = 3
    ADMIN = 4

    @property
    def label(self) -> str:
        return self.name.capitalize()
