"""RELISON's YAML files of metrics: which formula each name means, with which options."""

import difflib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from toolkit._util.wording import some
from toolkit.errors import InputError
from toolkit.metrics import formulas
from toolkit.structure.mixing import ORIENTATIONS, Mixing

MOST_CHARACTERS = 250_000
MOST_VALUES = 20_000
"""Keys and values in a file, once its aliases are expanded."""
MOST_DEPTH = 30

_GLOBAL, _INDIVIDUAL = "global community", "indiv. community"
_OTHER_TYPES = ("graph", "vertex", "edge", "pair")


class Request(NamedTuple):
    """One metric with one choice of parameters, under the name that RELISON's output gives it."""

    name: str
    compute: Callable[[Mixing], Any]
    per_community: bool


class Configuration(NamedTuple):
    """What a file asks for, and the metrics in it of types that the toolkit does not compute."""

    requests: list[Request]
    skipped: list[str]


class _Parameter(NamedTuple):
    keyword: str
    default: str
    choices: Mapping[str, tuple[object, str]]  # as written: the keyword's value, and the name's suffix


_PARAMETERS = {
    "orientation": _Parameter(
        "orientation", "UND", {way.upper(): (way, f"_{way.upper()}") for way in ORIENTATIONS}
    ),
    **{
        name: _Parameter("self_loops", "true", {"true": (True, f"_{name}"), "false": (False, f"_no{name}")})
        for name in ("autoloops", "selfloops")
    },
    "corrected": _Parameter("corrected", "false", {"true": (True, "_corrected"), "false": (False, "")}),
}


class _Metric(NamedTuple):
    formula: Callable[..., Any]
    parameters: tuple[str, ...] = ()
    type: str = _GLOBAL


_degree_gini, _edge_gini = formulas.degree_gini_complement, formulas.edge_gini_complement
_METRICS = {
    "Num. communities": _Metric(formulas.n_communities),
    "Weak ties": _Metric(formulas.weak_ties),
    "Destiny community size": _Metric(formulas.destiny_community_size),
    "Modularity": _Metric(formulas.normalized_modularity),
    "Modularity complement": _Metric(formulas.modularity_complement),
    "Complete size Gini": _Metric(formulas.size_gini_complement),
    "Community Size Gini": _Metric(formulas.size_gini_complement),
    "Inter-community degree Gini": _Metric(partial(_degree_gini, variant="inter"), ("orientation",)),
    "Complete community degree Gini": _Metric(
        partial(_degree_gini, variant="complete"), ("orientation", "autoloops")
    ),
    "Inter-community edge Gini complement": _Metric(partial(_edge_gini, variant="inter"), ("corrected",)),
    "Semi-complete community edge Gini complement": _Metric(
        partial(_edge_gini, variant="semi_complete"), ("selfloops", "corrected")
    ),
    "Complete community edge Gini complement": _Metric(
        partial(_edge_gini, variant="complete"), ("selfloops", "corrected")
    ),
    "Size": _Metric(lambda mixing: mixing.sizes, (), _INDIVIDUAL),
    "Degree": _Metric(partial(Mixing.degrees, variant="inter"), ("orientation",), _INDIVIDUAL),
    "Volume": _Metric(partial(Mixing.degrees, variant="complete"), ("orientation",), _INDIVIDUAL),
}


def interpret(config: str | Mapping[str, Any]) -> Configuration:
    """The meaning of a configuration, given as YAML text or as a mapping."""
    document = _parse(config.replace("\xa0", " ")) if isinstance(config, str) else config
    entries: list[tuple[Any, Any]] = []
    for key, value in _mapping(document, "the configuration").items():
        entries += _mapping(value, "metrics").items() if str(key).casefold() == "metrics" else [(key, value)]
    requests: dict[str, Request] = {}
    skipped = []
    for name, entry in entries:
        fields = _fields(entry, repr(name), ("type", "params"))
        kind = fields.get("type") and _name_meant(
            "type", fields["type"], (_GLOBAL, _INDIVIDUAL, *_OTHER_TYPES)
        )
        if kind in _OTHER_TYPES:
            skipped.append(f"{name} ({kind})")
            continue
        name = _name_meant("metric", name, _METRICS)
        if kind and kind != _METRICS[name].type:
            raise InputError(f"{name!r} is not of type {kind}; write type: {_METRICS[name].type}")
        requests |= {request.name: request for request in _combinations(name, fields.get("params"))}
    if not requests:
        others = f", only {some(skipped, most=len(skipped))}" if skipped else ""
        raise InputError(f"no metric of type {_GLOBAL} or {_INDIVIDUAL} is listed{others}; add one")
    return Configuration(list(requests.values()), skipped)


def _combinations(name: str, params: object) -> Iterator[Request]:
    metric = _METRICS[name]
    given = _fields(params, f"the params of {name!r}", metric.parameters)
    grid = [_settings(key, given.get(key, _PARAMETERS[key].default), name) for key in metric.parameters]
    for settings in product(*grid):
        options = {keyword: value for keyword, value, _ in settings}
        suffix = "".join(suffix for _, _, suffix in settings)
        yield Request(name + suffix, partial(metric.formula, **options), metric.type == _INDIVIDUAL)


def _settings(key: str, given: object, metric: str) -> list[tuple[str, object, str]]:
    """For each value that a parameter is given: the formula's keyword, its value, and the name's suffix."""
    where, parameter = f"{key} of {metric!r}", _PARAMETERS[key]
    values = _fields(given, where, ("type", "values")).get("values") if isinstance(given, Mapping) else given
    if values is None or values == []:
        raise InputError(f"{where} has no values; choose from {', '.join(parameter.choices)}")
    listed = values if isinstance(values, list | tuple) else [values]
    chosen = dict.fromkeys(
        parameter.choices[_name_meant(where, value, parameter.choices)] for value in listed
    )
    plain = key == "corrected" and len(chosen) == 1  # RELISON has no such parameter, so keep its row names
    return [(parameter.keyword, value, "" if plain else suffix) for value, suffix in chosen]


def _mapping(value: object, where: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise InputError(f"{where} must hold lines of the form `name: ...`, not {value!r:.60}")
    return value or {}


def _fields(value: object, where: str, names: Collection[str]) -> dict[str, Any]:
    return {
        _name_meant("key", key, names, f" in {where}"): field for key, field in _mapping(value, where).items()
    }


def _name_meant(noun: str, written: object, names: Collection[str], where: str = "") -> str:
    """The name that was meant, whatever its case and spacing."""
    by_key = {name.casefold(): name for name in names}
    key = " ".join(str(written).split()).casefold()
    if key in by_key:
        return by_key[key]
    nearest = difflib.get_close_matches(key[:200], by_key, n=1, cutoff=0.4)
    hint = f" (did you mean {by_key[nearest[0]]!r}?)" if nearest else ""
    way_out = f"choose from {', '.join(names)}" if names else "remove it"
    raise InputError(f"unknown {noun} {written!r:.80}{where}{hint}; {way_out}")


def _parse(text: str) -> object:
    import yaml

    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"a configuration may have at most {MOST_CHARACTERS:,} characters; is this the right file?"
        )
    try:
        _check_shape(text)
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        way_out = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else "mend the YAML there"
        raise InputError(f"line {_line(error.problem_mark)}: {error.problem}; {way_out}") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # a bad date or tag, say
        raise InputError(f"this is not valid YAML: {' '.join(str(error).split()):.200}") from None


def _line(mark: Any) -> int:
    return int(mark.line) + 1


class _Open(NamedTuple):
    """A list or mapping whose end has not come yet."""

    start: Any
    size_before: int
    children: list[str | None]  # the text of those that are scalars


def _check_shape(text: str) -> None:
    """Before anything is built, refuse what is too deep, expands too far, or would lose a repeated key."""
    import yaml

    size, sizes = 0, dict[str | None, int]()
    stack = [_Open(None, 0, [])]
    for event in yaml.parse(text, yaml.SafeLoader):
        line = _line(event.start_mark)
        if isinstance(event, yaml.NodeEvent):
            stack[-1].children.append(getattr(event, "value", None))
            size += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Open(event, size - 1, []))
            sizes[event.anchor] = MOST_VALUES  # until it ends, an alias to it would expand for ever
        elif isinstance(event, yaml.CollectionEndEvent):
            start, size_before, children = stack.pop()
            sizes[start.anchor] = size - size_before
            keys = Counter(filter(None, children[::2] if isinstance(event, yaml.MappingEndEvent) else []))
            if repeated := [key for key, count in keys.items() if count > 1]:
                line = _line(start.start_mark)
                raise InputError(f"the block from line {line} has {some(repeated)} twice; keep one of each")
        if len(stack) > MOST_DEPTH + 1:
            raise InputError(f"line {line}: nested more than {MOST_DEPTH} deep; a list of metrics needs 6")
        if size > MOST_VALUES:
            raise InputError(f"line {line}: more than {MOST_VALUES:,} values, counting what aliases repeat")
