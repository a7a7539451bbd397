"""Format: the whole text matches a regular expression."""

from functools import cached_property

from wikimend.constraints.parameters import ParameterError, Parameters
from wikimend.constraints.patterns import Pattern
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, CannotKnow, Outcome, Rule, Site
from wikimend.wikibase.values import StringValue, TextValue


class Format(Rule):
    name = "format"
    skips_deprecated = False
    pattern: str

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        parameters.snak("pattern")
        parameters.texts("syntax_clarification")
        self.pattern = parameters.strings("pattern")[0]
        self._timeout_seconds = parameters.settings.pattern_timeout_seconds

    @cached_property
    def _compiled(self) -> Pattern | str:
        """The pattern, or what is wrong with it. Compiling is slow, and most patterns are never needed."""
        try:
            return Pattern(self.pattern, self._timeout_seconds)
        except ValueError as error:
            return f"The pattern {self.pattern} cannot be used: {error}."

    def check(self, site: Site, reader: Reader) -> Outcome:
        value = site.snak.datavalue
        if value is None:
            return None
        if not isinstance(value, StringValue | TextValue):
            return Breach(f"This constraint needs {self.property_id} to have text as its value.")
        if isinstance(compiled := self._compiled, str):
            raise ParameterError(compiled)
        matches = compiled.matches(value.value if isinstance(value, StringValue) else value.value.text)
        if matches is None:
            return CannotKnow(f"The pattern {self.pattern} takes too long on this value.")
        return None if matches else Breach(f"The value of {self.property_id} should match {self.pattern}.")
