"""Who a study's reviewers are."""

from collections.abc import Mapping

from msgspec import Struct

from capreview.core.model.identity import reviewer_key


class Roster(Struct, frozen=True):
    """A study's reviewers. A *person* is the key that all spellings of one reviewer count under."""

    names: Mapping[str, str]
    """How each key is spelt."""
    aliases: Mapping[str, str]
    exclusions: Mapping[str, bool]
    """The lead's word on a person: excluded, or included. `Contents.left_out` says who counts."""

    def person(self, key: str) -> str:
        """The person that a key counts under. Where joins form a ring, the least key stands."""
        met: list[str] = []
        while key in self.aliases:
            if key in met:
                return min(met[met.index(key) :])
            met.append(key)
            key = self.aliases[key]
        return key

    def person_named(self, name: str) -> str:
        """The key of the person who goes by this name."""
        return self.person(reviewer_key(name))

    def name_of(self, key: str) -> str:
        """The name to show for the person with this key."""
        person = self.person(key) if self.aliases else key
        return self.names.get(person, person)

    @property
    def excluded_by_lead(self) -> set[str]:
        """The people whom the lead has excluded."""
        return {key for key, out in self.exclusions.items() if out and self.person(key) == key}

    def knows(self, name: str) -> bool:
        return reviewer_key(name) in self.names

    @property
    def people(self) -> list[str]:
        """The name of each person."""
        return sorted({self.name_of(key) for key in self.names}, key=reviewer_key)

    @property
    def pseudonyms(self) -> dict[str, str]:
        """What each person is called in a file that is handed on, by their name."""
        return {name: f"Reviewer {number}" for number, name in enumerate(self.people, 1)}
