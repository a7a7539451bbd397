"""Templates: repairs made general, so that they can be counted and tried on other cases.

A template is the text "subject, predicate, value, deleted", joined by tabs. `deleted` is an index into the
view's triples. The added terms are constants, roles such as `?focus`, or recipes such as
`?copy ?focus <P17>`. A *shape* is a template whose value is left open.
"""

import re
from collections.abc import Callable, Iterator

from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import (
    ENTITY_PREFIX,
    Term,
    iri_of,
    iri_term,
    is_literal,
    literal_term,
    split_literal,
)
from wikimend.suggesters.tenor.view import View, name_of

ANY = "?any"
COPY, LABEL, REWRITE = "?copy", "?label", "?rewrite"
_MAX_RECIPES = 3

_VERSION = re.compile(r"\.\d+$")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_REWRITES: dict[str, Callable[[str], str]] = {
    "version": lambda text: _VERSION.sub("", text),
    "qualifier": lambda text: _QUALIFIER.sub("", text),
    "period": lambda text: text.removesuffix("."),
    "slash": lambda text: text.removesuffix("/"),
    "https": lambda text: text.replace("http://", "https://", 1),
    "trim": str.strip,
    "join": lambda text: "".join(text.split()),
    "underscores": lambda text: text.replace(" ", "_"),
    "spaces": lambda text: text.replace("_", " "),
    "hyphens": lambda text: text.replace("-", ""),
    "tail": lambda text: text.rstrip("/").rpartition("/")[2],
    "unprefix": lambda text: text.rpartition(":")[2].strip(),
    "upper": str.upper,
    "lower": str.lower,
}


def explain(view: View, repair: Repair) -> list[str]:
    """The templates that give `repair` in this view, with its shape first. None do if it is out of reach."""
    if repair.delete and repair.delete not in view.triples:
        return []
    shape = shape_of(view, repair)
    if repair.add is None:
        return [shape]
    value = repair.add[2]
    if role := view.role_of.get(value):
        return [shape, shape.replace(ANY, role)]
    sources = list(_recipes(view, value))[:_MAX_RECIPES]
    # A blank node stands for "unknown value" in one statement only.
    if not value.startswith("_:") and "\t" not in value:
        sources.append(value)
    # These name their predicate: what suits one property is nonsense for another.
    subject, _, _, deleted = shape.split("\t")
    return [shape, *(f"{subject}\t{repair.add[1]}\t{source}\t{deleted}" for source in sources)]


def shape_of(view: View, repair: Repair) -> str:
    deleted = view.triples.index(repair.delete) if repair.delete else ""
    if repair.add is None:
        return f"\t\t\t{deleted}"
    subject, predicate, _ = repair.add
    return f"{view.role_of.get(subject, subject)}\t{view.role_of.get(predicate, predicate)}\t{ANY}\t{deleted}"


def is_portable(template: str) -> bool:
    """Whether it names no term of its own, and so may fit any constraint of its type."""
    return all(not part or part.startswith("?") for part in template.split("\t")[:3])


def is_recipe(template: str) -> bool:
    return template.split("\t")[2].startswith((COPY, LABEL, REWRITE))


def instantiate(template: str, view: View) -> Repair | None:
    """`None` if the view lacks what the template needs, or if the repair would add nothing new."""
    subject, predicate, value, deleted = template.split("\t")
    if deleted and int(deleted) >= len(view.triples):
        return None
    delete = view.triples[int(deleted)] if deleted else None
    if not subject:
        return Repair(None, delete)
    subject, predicate = view.roles.get(subject, subject), view.roles.get(predicate, predicate)
    if value[0] == "?":
        value = view.roles.get(value) or _follow(value, view)
    add = subject, predicate, value
    if not value or not subject.startswith(ENTITY_PREFIX) or predicate[0] == "?" or view.has(add):
        return None
    return Repair(add, delete)


def rewrites_of(term: Term) -> Iterator[tuple[str, Term]]:
    """Each named tidying that changes a text or a URL, with its result."""
    for name in _REWRITES:
        if rewritten := _rewrite(name, term):
            yield name, rewritten


def _recipes(view: View, value: Term) -> Iterator[str]:
    text, suffix = split_literal(value) if is_literal(value) else ("", "")
    for role, term in view.roles.items():
        entity = view.entity(term)
        if text and (name := name_of(entity)):
            forms = {"whole": name} | {form: rewrite(name) for form, rewrite in _REWRITES.items()}
            if form := next((form for form, result in forms.items() if result == text), None):
                yield f"{LABEL} {role} {form} {suffix}"
        for predicate, values in entity.facts.items():
            if values and min(values) == value:
                yield f"{COPY} {role} {predicate}"
    for name, rewritten in rewrites_of(view.triples[0][2]):
        if rewritten == value:
            yield f"{REWRITE} {name}"


def _follow(recipe: str, view: View) -> Term:
    """The recipe's value, or "" where it has none."""
    kind, *arguments = recipe.split(" ", 3)
    if kind == COPY:
        return min(view.entity(view.roles.get(arguments[0])).facts.get(arguments[1], ()), default="")
    if kind == LABEL:
        role, form, suffix = arguments
        text = _REWRITES.get(form, str)(name_of(view.entity(view.roles.get(role))))
        return text and literal_term(text, suffix)
    if kind == REWRITE:
        return _rewrite(arguments[0], view.triples[0][2])
    return ""


def _rewrite(name: str, term: Term) -> Term:
    if is_literal(term):
        text, suffix = split_literal(term)
        rewritten = "" if suffix.startswith("^") else _REWRITES[name](text)
        return literal_term(rewritten, suffix) if rewritten and rewritten != text else ""
    if term.startswith("<") and not term.startswith(ENTITY_PREFIX) and name in ("slash", "https"):
        rewritten = iri_term(_REWRITES[name](iri_of(term)))
        return rewritten if rewritten != term else ""
    return ""
