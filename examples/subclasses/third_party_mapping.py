from collections.abc import Iterable
from types import MappingProxyType
from typing import Any

import jax
from jax.tree_util import DictKey


def flatten_with_keys(mapping: Any) -> tuple[list[Any], tuple[str, ...]]:
    keys = tuple(sorted(mapping))
    return [(DictKey(key), mapping[key]) for key in keys], keys


def unflatten(keys: tuple[str, ...], values: Iterable[Any]) -> Any:
    return MappingProxyType(dict(zip(keys, values, strict=True)))


jax.tree_util.register_pytree_with_keys(MappingProxyType, flatten_with_keys, unflatten)

params = MappingProxyType({"w": 3.0, "b": 1.0})
grads = jax.grad(lambda params: params["w"] ** 2 + params["b"])(params)
print(f"{type(grads).__name__}: w {grads['w']}, b {grads['b']}")
assert type(grads) is MappingProxyType and grads["w"] == 6
