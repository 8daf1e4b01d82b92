"""What the pages say in prose without showing a script for it."""

import collections
import dataclasses
import functools
import pickle
import re
from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import orbax.checkpoint as ocp
import pytest
from flax import nnx, serialization, struct
from jax import tree_util
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from guide.files import DOCS, read

ONES = jnp.ones(2)


@tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Box:
    value: object
    tag: object = dataclasses.field(default="box", metadata={"static": True})


def dataclass(fields="value", **namespace):
    cls = dataclasses.make_dataclass("Made", fields.split(), namespace=namespace)
    return cls if namespace.get("unregistered") else tree_util.register_dataclass(cls)


def with_post_init(action):
    def post_init(self):
        action(self.value)

    return dataclass(__post_init__=post_init)(ONES)


def with_unflatten(unflatten):
    def init(self, value):
        self.value = value

    namespace = {"__init__": init, "tree_flatten": lambda self: ((self.value,), None)}
    cls = type("Made", (), namespace | {"tree_unflatten": unflatten})
    return jax.tree.map(abs, tree_util.register_pytree_node_class(cls)(1.0))


def vjp_of(tree, cotangent):
    function = jax.custom_vjp(lambda tree: tree.value.sum())
    function.defvjp(lambda tree: (tree.value.sum(), None), lambda *_: (cotangent,))
    return jax.grad(function)(tree)


def tree_unflatten(cls, aux_data, children): ...


def identity(tree):
    return tree


def sharded(tag):
    return Box(NamedSharding(Mesh(jax.devices()[:1], ("x",)), PartitionSpec()), tag)


def adam_on_integers(wrap):
    grads = jax.grad(lambda _: 1.0, allow_int=True)(jnp.array(1))
    wrap(optax.adam(0.1).update)(grads, optax.adam(0.1).init(jnp.array(1)))


def dropped_field():
    cls = dataclass("a b", unregistered=True)
    jax.tree.map(abs, tree_util.register_dataclass(cls, ["a"], [], ["b"])(1, 2))


def donate_twice():
    array = jnp.zeros(2)
    jax.jit(lambda pair: [pair[0] + 1, pair[1] + 2], donate_argnums=0)([array, array])


# page -> {the message that it quotes: how to get it}
QUOTED = {
    "errors/not-an-array": {
        "Triggering __jax_array__() during abstractification is no longer supported": (
            lambda: jax.jit(identity)(
                type("Made", (), {"__jax_array__": lambda _: ONES})()
            )
        ),
    },
    "errors/integer-leaf-in-grad": {
        "Called power with a float0 array": lambda: adam_on_integers(jax.jit),
        "ufunc 'power' not supported": lambda: adam_on_integers(identity),
    },
    "errors/constructor-rejects-placeholder": {
        "with dtype object is not a valid JAX array type": lambda: vjp_of(
            with_post_init(jnp.asarray), None
        ),
        "None is not a valid value for jnp.array": lambda: jax.jacobian(identity)(
            with_post_init(jnp.asarray)
        ),
        "'NoneType' object has no attribute 'shape'": lambda: jax.jacobian(identity)(
            with_post_init(lambda x: x.shape)
        ),
        "'ArgInfo' object has no attribute 'ndim'": lambda: jax.jit(identity).lower(
            with_post_init(lambda x: x.ndim)
        ),
        "unsupported operand type(s) for *: 'ShapeDtypeStruct' and 'int'": lambda: (
            jax.ShapeDtypeStruct((), "int32") * 2
        ),
    },
    "errors/constructor-signature": {
        "__init__() missing 1 required positional argument": dropped_field,
    },
    "errors/dataclass-field-lists": {
        "data_fields and meta_fields must not overlap. Overlapping fields": lambda: (
            tree_util.register_dataclass(
                dataclass(unregistered=True), ["value"], ["value"]
            )
        ),
        "missing 1 required positional argument: 'nodetype'": lambda: (
            tree_util.register_dataclass(data_fields=[], meta_fields=[])
        ),
    },
    "errors/broken-unflatten": {
        "tree_unflatten() missing 1 required positional argument": lambda: (
            with_unflatten(tree_unflatten)
        ),
        "argument after * must be an iterable, not NoneType": lambda: with_unflatten(
            classmethod(lambda cls, children, _: cls(*children))
        ),
    },
    "errors/tree-map-mismatch": {
        "pytree structure error: different types at key path": lambda: jax.tree.map(
            max, None, 1
        ),
        "Function compiled with input pytree does not match": lambda: (
            jax.jit(identity).lower(Box(1)).compile()(Box(1, "b"))
        ),
    },
    "errors/carry-mismatch": {
        "carry input and carry output must have equal types": lambda: jax.lax.scan(
            lambda box, _: (Box(ONES), None), Box(1.0), length=1
        ),
    },
    "errors/in-axes-prefix": {
        "vmap in_axes must be an int, None, or a tuple": lambda: jax.vmap(
            identity, in_axes=Box(0)
        )(Box(ONES)),
        "device_put device specification must be a tree prefix": lambda: jax.device_put(
            Box(ONES), sharded("other")
        ),
        "Mismatch details (1 found)": lambda: jax.jit(
            identity, in_shardings=(sharded("other"),)
        )(Box(ONES)),
    },
    "errors/vmap-scalar-leaf": {
        "'list' object has no attribute": lambda: jax.vmap(lambda box: box.value)(
            [Box(ONES)]
        ),
        "vmap got inconsistent sizes for array axes to be mapped": lambda: jax.vmap(
            identity
        )([ONES, jnp.ones(3)]),
    },
    "errors/duplicate-registration": {
        "Duplicate custom dataclass PyTreeDef type registration for": lambda: (
            tree_util.register_dataclass(Box)
        ),
    },
    "errors/lost-mutation": {
        "cannot assign to field": lambda: setattr(Box(1), "value", 2)
    },
    "how-to/gradients": {
        "Custom VJP bwd rule must produce an output": lambda: vjp_of(
            Box(ONES), {"value": ONES}
        ),
    },
    "how-to/methods": {
        "INVALID_ARGUMENT: Attempt to donate the same buffer twice": donate_twice
    },
    "how-to/save": {"can not serialize": lambda: serialization.to_bytes(Box(ONES))},
    "how-to/libraries": {
        "Found data on value of type": lambda: type(
            "Made", (nnx.Module,), {"__init__": lambda self: setattr(self, "x", [ONES])}
        )(),
    },
}


@pytest.mark.parametrize(
    ("page", "message"), [(p, m) for p in QUOTED for m in QUOTED[p]]
)
def test_a_quoted_message_is_real(page, message):
    for language in ("en", "zh"):
        assert message in read(DOCS / language / f"{page}.md")
    with pytest.raises(Exception, match=re.escape(message)):
        QUOTED[page][message]()


def test_the_message_for_a_traced_slice():
    with pytest.raises(IndexError) as raised:
        jax.jit(lambda size: ONES[:size])(1)
    opening = " ".join(str(raised.value).split()[:5])
    assert opening in read(DOCS / "en/errors/leaf-as-shape.md")


def test_zero_and_minus_zero_share_a_trace():
    reciprocal = jax.jit(lambda box: box.value / box.tag)
    assert reciprocal(Box(1.0, 0.0)) == reciprocal(Box(1.0, -0.0)) == np.inf


def test_a_weak_type_retraces_and_a_device_only_recompiles(caplog):
    traces = []
    step = jax.jit(lambda x: traces.append(x) or x + 1)
    strong = jnp.array(1.0, jnp.float32)
    step(jnp.array(1.0))
    step(strong)
    placed = jax.device_put(strong, jax.devices()[0])
    with jax.log_compiles(True):
        step(placed)
    assert len(traces) == 2 and "Compiling" in caplog.text


def test_a_numpy_leaf_gets_a_gradient_and_none_is_a_zero_cotangent():
    assert jax.grad(lambda box: box.value.sum())(Box(np.ones(2))).value.tolist() == [
        1,
        1,
    ]
    assert vjp_of(Box(ONES), Box(None)).value.tolist() == [0, 0]


def test_a_cached_property_leaks_only_through_a_closure():
    cls = dataclass(double=functools.cached_property(lambda self: 2 * self.value))
    passed, captured = cls(ONES), cls(ONES)
    jax.jit(lambda tree: tree.double)(passed)
    jax.jit(lambda: captured.double)()
    assert "double" not in vars(passed)
    assert isinstance(captured.double, jax.core.Tracer)


def test_a_named_tuple_subclass_is_a_node():
    subclass = type("Made", (NamedTuple("Base", [("value", int)]),), {})
    assert jax.tree.leaves(subclass(1)) == [1]


def test_an_ordered_dict_needs_no_sortable_keys():
    assert jax.tree.leaves(collections.OrderedDict({1: 1, "a": 2})) == [1, 2]


def test_an_instance_serves_as_in_shardings_and_in_specs():
    mesh, specs = sharded("box").value.mesh, Box(PartitionSpec("x"))
    mapped = jax.shard_map(identity, mesh=mesh, in_specs=(specs,), out_specs=specs)
    assert mapped(Box(ONES)).value.shape == (2,)
    assert jax.jit(identity, in_shardings=(sharded("box"),))(Box(ONES)).value.shape == (
        2,
    )


@pytest.mark.parametrize(
    ("base", "reruns"),
    [(eqx.Module, False), (struct.PyTreeNode, True), (nnx.Module, False)],
)
def test_the_library_table(base, reruns):
    calls = []

    class Parent(base):
        value: object

        def __post_init__(self):
            calls.append(self)

    class Child(Parent):
        pass

    child = Child() if base is nnx.Module else Child(ONES)
    calls.clear()
    assert jax.tree.leaves(child) != [child]
    jax.tree.map(identity, child)
    assert bool(calls) == reruns


def test_orbax_and_pickle(tmp_path):
    empty = type("Empty", (dict,), {})
    tree_util.register_pytree_node(empty, lambda _: ((), None), lambda *_: empty())
    state = {
        "model": Box(ONES),
        "optimizer": optax.adam(0.1).init(Box(ONES)),
        "e": empty(),
    }
    with ocp.StandardCheckpointer() as saver:
        saver.save(tmp_path / "state", state)
        saver.wait_until_finished()
        restored = saver.restore(tmp_path / "state", state)
        assert jax.tree.structure(restored) == jax.tree.structure(state)
        assert type(saver.restore(tmp_path / "state")["model"]) is dict
        with pytest.raises(ValueError, match="already exists"):
            saver.save(tmp_path / "state", state)
    assert pickle.loads(pickle.dumps(Box(1, "kept"))).tag == "kept"
