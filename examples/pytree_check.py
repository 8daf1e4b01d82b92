"""Check that an object is a well-behaved JAX pytree. Needs only JAX and NumPy.

    for finding in check_pytree(model):
        print(finding)

Each finding's code names a page under errors/ in the guide to custom pytrees in JAX.
"""

import copy
import enum
import functools
import inspect
import math
import re
import types
import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from logging import Logger
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.core import Tracer

__all__ = ["MAX_DEPTH", "Finding", "assert_pytree", "check_pytree"]

MAX_DEPTH = 200

_OWN = "its own values"
_LIBRARIES = ("jax", "equinox", "flax", "optax")
_VALUE_TYPES = (str, bytes, int, float, complex, set, frozenset, enum.Enum, np.generic)

_ADVICE = {
    "not-an-array": (
        "jit will reject it. If it holds arrays, register its class (a subclass too);"
        " otherwise make it a static field of a registered class."
    ),
    "array-in-static-data": (
        "jit compares static data with ==, so a later call will raise, retrace or "
        "reuse old values. Make the array a child."
    ),
    "stale-static-data": (
        "After an edit in place, jit will keep running the old program. Use a tuple "
        "or a frozen dataclass."
    ),
    "recompiles-every-call": (
        "jit will compile again for equal objects. Use a value that compares by "
        "content, such as a frozen dataclass."
    ),
    "flatten-return-value": (
        "JAX cannot take it apart correctly. Return ((child, ...), aux_data), with "
        "the children as they are stored."
    ),
    "broken-unflatten": (
        "Transformed functions will not get your object. Make unflatten(aux_data, "
        "children) return an instance of the same class."
    ),
    "constructor-signature": (
        "Every transformation will raise this. Let the constructor take exactly the "
        "fields; build them in a classmethod."
    ),
    "tracer-in-if": (
        "Under jit the leaves have no values to check. Move the check to a "
        "classmethod, or unflatten with object.__new__."
    ),
    "constructor-rejects-placeholder": (
        "jit, vmap, eval_shape or jacobian can raise this. Convert and validate in a "
        "classmethod, or unflatten with object.__new__."
    ),
    "constructor-reruns": (
        "Results and gradients can be silently wrong. Compute in a classmethod, or "
        "unflatten with object.__new__."
    ),
    "lost-field": (
        "Transformed functions will not see its value. Carry it as a child or as "
        "static data, and restore it in unflatten."
    ),
    "swapped-fields": (
        "Transformed functions will read the wrong field. Use one order in flatten "
        "and unflatten."
    ),
    "unstable-structure": (
        "jit, tree.map or in_axes will raise or see another tree. Choose children by "
        "field name, never by a leaf's type or value."
    ),
    "unsortable-dict-keys": (
        "JAX sorts dict keys. Use keys of one ordered type, or an OrderedDict."
    ),
    "cycle": ("Flattening will never end. Remove the reference back."),
    "nested-too-deep": (
        "JAX recurses once per level and can run out of stack. Keep the items in a "
        "list or an array."
    ),
}


@dataclass(frozen=True)
class Finding:
    """One mistake. `path` is where it is in the tree, and is "" for the root."""

    code: str
    path: str
    message: str

    def __str__(self) -> str:
        return f"[{self.code}] tree{self.path}: {self.message}"


def check_pytree(tree: Any) -> list[Finding]:
    """Return the mistakes in `tree`, at most one per node; [] if there is none."""
    check = _Check()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Inside a trace, array operations are only recorded: nothing is compiled.
        # The tree itself is never an argument, so it stays out of JAX's caches.
        jax.eval_shape(lambda: check.run(tree))
    return check.findings


def assert_pytree(tree: Any) -> None:
    """Raise AssertionError with the findings, if there are any."""
    __tracebackhide__ = True
    if findings := check_pytree(tree):
        raise AssertionError("\n".join(map(str, findings)))


class _Fault(Exception):
    """Raised with a code and what is wrong, to end the check of one node."""


@dataclass
class _Node:
    value: Any
    path: str
    treedef: Any = None  # Of this level alone; None for a leaf.
    children: list["_Node"] = field(default_factory=list)
    faulty: bool = False


class _Check:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.leaves: list[_Node] = []
        self.ancestors: set[int] = set()
        self.too_deep = False

    def run(self, tree: Any) -> None:
        root = self.take_apart(tree, "", "The tree", 0)
        if self.too_deep:
            return
        shapes = [_shape_of(leaf.value) for leaf in self.leaves]
        batched = [jax.ShapeDtypeStruct((2, *s.shape), s.dtype) for s in shapes]

        def rebuild_with_everything(tracers: list[Any], batches: list[Any]) -> None:
            for kind, stand_ins in {
                _OWN: [_read_only(leaf.value) for leaf in self.leaves],
                "tracers": tracers,
                "shapes": shapes,
                "placeholders": [object() for _ in shapes],
                "a batch axis": batches,
            }.items():
                leaves = dict(zip(map(id, self.leaves), stand_ins, strict=True))
                self.rebuild(root, kind, leaves, {})

        jax.eval_shape(rebuild_with_everything, shapes, batched)
        self.leaves.clear()

    def report(self, node: _Node, code: str, problem: str) -> None:
        node.faulty = True
        self.findings.append(Finding(code, node.path, f"{problem}. {_ADVICE[code]}"))

    def take_apart(self, value: Any, path: str, owner: str, depth: int) -> _Node:
        node = _Node(value, path)
        if self.too_deep:
            return node
        if _jit_accepts(value):
            self.leaves.append(node)
            return node
        stand_in = _clone(value)
        try:
            if id(value) in self.ancestors:
                raise _Fault(
                    "cycle", f"{owner} leads back to a {_name(value)} above it"
                )
            if depth > MAX_DEPTH:
                self.too_deep = True
                raise _Fault(
                    "nested-too-deep", f"{owner} is over {MAX_DEPTH} levels deep"
                )
            children, node.treedef = _checked_flatten(stand_in, owner)
        except _Fault as fault:
            self.report(node, *fault.args)
            return node
        try:
            _check_static_data(stand_in, node.treedef)
        except _Fault as fault:
            self.report(node, *fault.args)
        self.ancestors |= {id(value), id(stand_in)}
        for key, child in children:
            child_owner = _name(value) + key
            node.children.append(
                self.take_apart(child, path + key, child_owner, depth + 1)
            )
        self.ancestors -= {id(value), id(stand_in)}
        return node

    def rebuild(
        self, node: _Node, kind: str, leaves: dict[int, Any], origins: "_Origins"
    ) -> Any:
        """Rebuild from the leaves up. A faulty node is kept, so its parent can pass."""
        children = []
        for child in node.children:
            children.append(self.rebuild(child, kind, leaves, origins))
        rebuilt = leaves.get(id(node), node.value)
        if node.treedef is not None and not node.faulty:
            try:
                rebuilt = _checked_round_trip(node, children, kind, origins)
            except _Fault as fault:
                node.faulty = True
                # A library's own rules are not the reader's to change.
                if _package(type(node.value)) not in _LIBRARIES:
                    self.report(node, *fault.args)
        if node.faulty:
            rebuilt = _clone(node.value)
        origins[id(rebuilt)] = (rebuilt, node.value)
        return rebuilt


# Flattening


def _one_level(value: Any, flatten: Any = jax.tree.flatten) -> tuple[list[Any], Any]:
    """Flatten without recursing: a cycle would damage the whole process."""
    answers = iter([False])
    return flatten(value, is_leaf=lambda _: next(answers, True))


def _checked_flatten(value: Any, owner: str) -> tuple[list[tuple[str, Any]], Any]:
    name = _name(value)
    try:
        children, treedef = _one_level(value)
        keyed, _ = _one_level(value, jax.tree.flatten_with_path)
    except Exception as error:
        code = "flatten-return-value"
        if isinstance(error, jax.errors.JAXTypeError):
            code = "unstable-structure"
        elif isinstance(value, dict) and re.search("sort|'<'", str(error)):
            code = "unsortable-dict-keys"
        raise _Fault(code, f"Flattening {name} raises {_describe(error)}") from None

    if treedef.node_data() is None:
        problem = f"{owner} is a leaf of type {name}, which is not an array"
        if callable(value):
            problem += " (Equinox's filter_jit accepts a function leaf)"
        raise _Fault("not-an-array", problem)

    stored = _attributes(value)
    others = [child for _, child in keyed]
    if len(others) != len(children) or not all(map(_same, children, others)):
        if sorted(map(id, children)) == sorted(map(id, others)):
            raise _Fault("swapped-fields", f"{name} has another order with keys")
        problem = f"Flattening {name} splits an array or computes new children"
        raise _Fault("flatten-return-value", problem)
    if children and all(type(child) is str for child in children):
        tables = [
            t for t in (value, stored, *stored.values()) if isinstance(t, Mapping)
        ]
        held = {id(item) for table in tables for item in table.values()}
        are_keys = any(set(children) <= table.keys() for table in tables)
        if are_keys and held.isdisjoint(map(id, children)):
            problem = f"{name} gives a dict as its children, so the keys become leaves"
            raise _Fault("flatten-return-value", problem)
    return [(jax.tree_util.keystr(key), child) for key, child in keyed], treedef


# Static data


def _check_static_data(node: Any, treedef: Any) -> None:
    static = treedef.node_data()[1]
    again = _one_level(node)[1].node_data()[1]
    # What two flattens have in common is held by the instance, not made anew.
    held = {id(part): part for part, _, _ in _parts(again)}
    faults = [
        (fault, part)
        for part, holder, public in _parts(static)
        if (fault := _static_fault(part, holder, public, id(part) in held))
    ]
    if faults:
        (code, problem), part = min(faults, key=lambda f: list(_ADVICE).index(f[0][0]))
        fields = [
            f".{name}"
            for name, value in _attributes(node).items()
            if any(inner is part for inner, _, _ in _parts(value))
        ]
        where = _name(node) + "".join(fields[:1])
        raise _Fault(code, f"The static data of {where} holds {problem}")
    if not _equal(static, again):
        problem = f"The static data of {_name(node)} differs between two flattens"
        raise _Fault("recompiles-every-call", problem)


def _parts(static: Any) -> Iterator[tuple[Any, Any, bool]]:
    """Each object inside, the instance that holds it, and whether it is public."""
    waiting: list[tuple[Any, Any, bool]] = [(static, None, True)]
    seen = {}
    while waiting:
        part, holder, public = waiting.pop()
        if id(part) in seen or isinstance(part, str | bytes | int | None):
            continue
        seen[id(part)] = part
        yield part, holder, public
        if isinstance(part, functools.partial):
            waiting.append(((part.args, part.keywords), part, False))
        elif inspect.ismethod(part) and not jax.tree_util.all_leaves([part.__self__]):
            waiting.append((part.__self__, None, False))
        elif inspect.isfunction(part):
            with suppress(ValueError):
                cells = [cell.cell_contents for cell in part.__closure__ or ()]
                waiting += [(c, None, False) for c in cells if isinstance(c, Tracer)]
        elif _is_constant(part) or _is_array(part):
            continue
        elif isinstance(part, Mapping):
            waiting += [(item, holder, public) for item in (*part, *part.values())]
        elif isinstance(part, tuple | list | set | frozenset | deque):
            waiting += [(item, holder, public) for item in part]
        else:
            public = public and not _is_from(part, "flax", "equinox")
            for name, item in _attributes(part).items():
                if not _is_cached(part, name):
                    waiting.append((item, part, public and not name.startswith("_")))


def _static_fault(
    part: Any, holder: Any, public: bool, held: bool
) -> tuple[str, str] | None:
    if _is_array(part):
        if isinstance(part, Tracer) or not _compares_contents(holder, part):
            return "array-in-static-data", "an array"
        if public and held and isinstance(part, np.ndarray) and part.flags.writeable:
            return "stale-static-data", "a writeable array"
    elif not public or _is_constant(part) or _is_from(part, "flax", "equinox"):
        return None
    elif isinstance(part, list | dict | set | bytearray | deque):
        if held:
            return "stale-static-data", f"a mutable {_name(part)}"
    elif isinstance(part, float):
        if math.isnan(part) and part is not math.nan and part is not np.nan:
            return "recompiles-every-call", "a NaN, which equals no other NaN"
    else:
        with suppress(Exception):  # What cannot be copied or set has no such fault.
            twin = copy.copy(part)
            if not _equal(part, twin):
                return (
                    "recompiles-every-call",
                    f"a {_name(part)} that compares by identity",
                )
            for name, item in _attributes(part).items():
                if held and twin is not part and not name.startswith("_"):
                    setattr(twin, name, item)
                    return "stale-static-data", f"a mutable {_name(part)}"
    return None


def _compares_contents(wrapper: Any, array: Any) -> bool:
    """Whether == on the wrapper accepts a copy of its array and rejects a change."""
    if wrapper is None or not array.size:
        return False

    def copied(values: np.ndarray) -> Any:
        others = {id(part): part for part, _, _ in _parts(wrapper) if _is_array(part)}
        return copy.deepcopy(wrapper, others | {id(array): values})

    for wrap in (copied, type(wrapper)):
        with suppress(Exception):
            if array.size == 1:
                hash(wrapper)  # Any == gets one element right, by luck.
            same, changed = np.array(array), np.array(array)
            changed.flat[-1] = not changed.flat[-1]
            if _equal(wrap(same), wrapper) and not _equal(wrap(changed), wrapper):
                return True
    return False


def _is_constant(value: Any) -> bool:
    """Functions, classes, sentinels and the like, which programs make only once."""
    kinds = (type, enum.Enum, types.ModuleType, functools.partial, np.dtype, Logger)
    return (
        isinstance(value, kinds)
        or type(value) is object
        or (
            callable(value)
            and inspect.getattr_static(value, "__name__", None) is not None
        )
        or inspect.isroutine(value)
        or (_is_from(value, "jax", "jaxlib") and not _is_array(value))
    )


# The round trip

# id of a rebuilt value -> (that value, the original that it stands for)
_Origins = dict[int, tuple[Any, Any]]


def _checked_round_trip(
    node: _Node, children: list[Any], kind: str, origins: _Origins
) -> Any:
    name = _name(node.value)
    rebuilt = _checked_unflatten(node, children, kind)
    lost = _changed_attributes(node.value, rebuilt, origins) if kind == _OWN else []
    try:
        after, treedef = _one_level(rebuilt)
    except Exception as error:
        if lost:
            raise _Fault("lost-field", f"Rebuilding loses {name}.{lost[0]}") from None
        problem = f"Flattening {name} with {kind} raises {_describe(error)}"
        raise _Fault("unstable-structure", problem) from None

    stable = len(after) == len(children) and _equal(
        node.treedef.node_data(), treedef.node_data()
    )
    if not stable and not lost:
        raise _Fault("unstable-structure", f"{name} changes its structure with {kind}")
    moved = [
        child
        for child, given, found in zip(node.children, children, after, strict=False)
        if not _same(given, found)
    ]
    if not moved and not lost:
        return rebuilt

    old, new = _contents(node.value), _contents(rebuilt)
    names = lost or [n for n in old if any(old[n] is child.value for child in moved)]
    keys = [n if n[0] == "[" else f".{n}" for n in names]
    keys = keys or [child.path[len(node.path) :] for child in moved]
    fields = " and ".join(name + key for key in keys)
    reordered = moved and sorted(map(id, after)) == sorted(map(id, children))
    exchanged = lost and all(
        n in new and any(_same(old[other], new[n], origins) for other in lost)
        for n in lost
    )
    if reordered or exchanged:
        raise _Fault("swapped-fields", f"Rebuilding exchanges {fields}")
    # A default comes back once, but arithmetic changes the value every time.
    if _same(rebuilt, _checked_unflatten(_Node(rebuilt, "", treedef), after, kind)):
        raise _Fault("lost-field", f"Rebuilding loses {fields}")
    raise _Fault("constructor-reruns", f"Every rebuild changes {fields}")


def _checked_unflatten(node: _Node, children: list[Any], kind: str) -> Any:
    name = _name(node.value)
    try:
        rebuilt = node.treedef.unflatten(children)
    except Exception as error:
        code = "broken-unflatten"
        if isinstance(error, jax.errors.TracerBoolConversionError):
            code = "tracer-in-if"
        elif kind != _OWN or isinstance(error, jax.errors.JAXTypeError):
            code = "constructor-rejects-placeholder"
        elif "read-only" in str(error):
            code = "constructor-reruns"
        elif re.search(r"__(init|new)__\(\) (got|missing|takes)", str(error)):
            code = "constructor-signature"
        problem = f"Rebuilding {name} with {kind} raises {_describe(error)}"
        raise _Fault(code, problem) from None
    if type(rebuilt) is not type(node.value):
        raise _Fault("broken-unflatten", f"{name} is rebuilt as {_name(rebuilt)}")
    return rebuilt


def _changed_attributes(original: Any, rebuilt: Any, origins: _Origins) -> list[str]:
    changed, new = [], _contents(rebuilt)
    for name, value in _contents(original).items():
        if name in new and _same(value, new[name], origins):
            continue
        is_bookkeeping = name[:2] == "__" or (
            name[0] == "_" and _is_from(value, "flax")
        )
        is_memo = name[0] == "_" and "cache" in name
        if is_bookkeeping or is_memo or _is_cached(original, name):
            continue
        # What the constructor does not take, it may have worked out again.
        parameters = inspect.signature(type(original).__init__).parameters
        if name in new and not parameters.keys() & {name, name.lstrip("_")}:
            is_reset = name[0] == "_" and new[name] is None
            if is_reset or _same(value, new[name], origins, unsure=True):
                continue
        changed.append(name)
    return changed


# Helpers


def _same(
    a: Any,
    b: Any,
    origins: _Origins | None = None,
    unsure: bool = False,
    depth: int = 0,
) -> bool:
    """Compare without reading a leaf. `unsure` answers where that cannot tell."""
    if a is b or (origins and id(b) in origins and origins[id(b)][1] is a):
        return True
    if isinstance(a, np.generic) and not unsure and origins is None:
        return False  # Iterating over an array makes new scalars each time.
    if _is_array(a) or _is_array(b):
        if origins is None or id(b) in origins:
            return False  # A leaf is only ever the same as itself.
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
            return a.tobytes() == b.tobytes()
        return unsure and getattr(a, "shape", ()) == getattr(b, "shape", None)
    if type(a) is not type(b):
        return False
    with suppress(Exception):
        (xs, first), (ys, second) = _one_level(a), _one_level(b)
        if first.node_data() is None:
            return _equal(a, b) or (unsure and not isinstance(a, _VALUE_TYPES))
        if depth < 20:
            return (
                _equal(first.node_data(), second.node_data())
                and len(xs) == len(ys)
                and all(
                    _same(x, y, origins, unsure, depth + 1)
                    for x, y in zip(xs, ys, strict=True)
                )
            )
    return unsure


def _equal(a: Any, b: Any) -> bool:
    with suppress(Exception):
        return a is b or bool(a == b)
    return False


def _attributes(value: Any) -> dict[str, Any]:
    found = {}
    with suppress(AttributeError):
        found.update(object.__getattribute__(value, "__dict__"))
    for cls in type(value).__mro__:
        for name, slot in vars(cls).items() if "__slots__" in vars(cls) else ():
            if isinstance(slot, types.MemberDescriptorType):
                with suppress(AttributeError):
                    found[name] = slot.__get__(value)
    return found


def _contents(value: Any) -> dict[str, Any]:
    """The attributes, and the items too of a subclass of dict or list."""
    items: Any = ()
    if isinstance(value, dict | list) and type(value) not in (dict, list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
    return _attributes(value) | {f"[{key!r}]": item for key, item in items}


def _is_cached(owner: Any, name: str) -> bool:
    """Whether a cached_property, or the like, can work this attribute out again."""
    descriptor = inspect.getattr_static(type(owner), name, None)
    is_lazy = hasattr(descriptor, "__get__") and not hasattr(descriptor, "__set__")
    return is_lazy and not inspect.isfunction(descriptor)


def _clone(value: Any) -> Any:
    """A shallow copy that runs no constructor, for the reader's code to work on."""
    if not _is_constant(value):
        with suppress(Exception):
            clone = object.__new__(type(value))
            for name, item in _attributes(value).items():
                object.__setattr__(clone, name, item)
            return clone
    return value


def _read_only(leaf: Any) -> Any:
    if isinstance(leaf, np.ndarray):
        leaf = leaf.view()
        leaf.flags.writeable = False
    return leaf


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | jax.Array | Tracer)


def _jit_accepts(leaf: Any) -> bool:
    if isinstance(leaf, np.ndarray | np.generic):
        is_number = jnp.issubdtype(leaf.dtype, jnp.number) and leaf.dtype.kind != "m"
        is_valid = is_number or leaf.dtype in (np.bool_, jax.dtypes.float0)
        return is_valid and not isinstance(leaf, np.ma.MaskedArray)
    if isinstance(leaf, int):
        limits = np.iinfo(jax.dtypes.canonicalize_dtype(int))
        return limits.min <= leaf <= limits.max
    return _is_array(leaf) or isinstance(
        leaf, (float, complex, getattr(jax, "Ref", ()))
    )


def _shape_of(leaf: Any) -> jax.ShapeDtypeStruct:
    leaf = leaf if hasattr(leaf, "dtype") else np.asarray(leaf)
    dtype = jax.dtypes.canonicalize_dtype(leaf.dtype, allow_extended_dtype=True)
    return jax.ShapeDtypeStruct(leaf.shape, dtype)


def _is_from(value: Any, *packages: str) -> bool:
    return any(_package(cls) in packages for cls in type(value).__mro__)


def _package(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _name(value: Any) -> str:
    return type(value).__name__


def _describe(error: Exception) -> str:
    first_line = str(error).partition("\n")[0][:160].rstrip(".")
    return f"{_name(error)}: {first_line}"
