"""The checker passes the guide's correct classes and flags its broken ones."""

import dataclasses
import json
import os
import subprocess
import sys

from guide import runner, scripts
from guide.files import EXAMPLES, ROOT, read

# Appended to a script: checks the objects that it leaves in its variables.
EPILOGUE = """
import json, jax, pytree_check
_trees = [
    value for name, value in list(globals().items())
    if type(value).__module__ == "__main__" and name not in {skipped!r}
]
_found = pytree_check.check_pytree([*_trees, {extra}])
print("\\n" + json.dumps(sorted({{finding.code for finding in _found}})))
"""
FLAGGED = {
    "not-an-array": """
        start/unregistered_class review/string_among_children faq/list_the_leaves
        libraries/with_equinox errors/unregistered_self errors/unregistered_member
        errors/unregistered_subclass errors/string_or_function_leaf errors/static_self
    """,
    "array-in-static-data": """
        static/array_hidden_from_eq errors/static_array errors/branch_on_static_array
        errors/tracer_in_static_field errors/static_array_spreads
    """,
    "stale-static-data": """
        review/list_as_static_data static/fresh_dict_in_flatten
        errors/mutated_static_dict
    """,
    "recompiles-every-call": "errors/static_object_without_eq",
    "lost-field": """
        review/incomplete_unflatten errors/forgotten_field errors/attribute_added_later
    """,
    "swapped-fields": "errors/swapped_children",
    "constructor-reruns": """
        unflatten/clamp_corrupts_gradient errors/constructor_rescales
    """,
    "tracer-in-if": "errors/constructor_checks_value",
    "constructor-rejects-placeholder": """
        errors/constructor_converts errors/constructor_checks_shape
    """,
    "constructor-signature": "errors/constructor_signature",
    "flatten-return-value": """
        errors/flatten_without_a_pair errors/flatten_with_a_bare_array
    """,
    "broken-unflatten": "errors/unflatten_returns_children",
    "unstable-structure": "errors/children_chosen_by_type",
    "unsortable-dict-keys": "errors/unsortable_keys",
    "cycle": "errors/cycle",
    "nested-too-deep": "errors/deep_chain",
}
# Instances that a script, or its fixed twin, makes without keeping them.
EXTRA = {
    "static/array_hidden_from_eq": "Filter(jnp.ones(2), Kernel(np.ones(2)))",
    "errors/string_or_function_leaf": "Layer(weight, square, 'head')",
    "errors/static_array_spreads": "Curve(jnp.ones(2), np.ones(2))",
    "errors/static_object_without_eq": "Solver(jnp.ones(2), Config(4))",
    "errors/flatten_with_a_bare_array": "Signal(jnp.ones(3))",
    "errors/unflatten_returns_children": "Point(1.0, 2.0)",
    "errors/unsortable_keys": "losses",
}
# Objects that are not meant for jit, or that the mistake has already damaged.
SKIPPED = {"labels", "shardings", "on_host"}


def test_every_example():
    checker = (("pytree_check.py", read(EXAMPLES / "pytree_check.py")),)
    expected = {
        name: [code] for code, names in FLAGGED.items() for name in names.split()
    }
    jobs = []
    for script in map(scripts.load, scripts.lessons()):
        if not script.name.startswith(("check/", "cost/")):
            name = script.name.removesuffix(".py")
            extra = EXTRA.get(name.removesuffix("_fixed"), "")
            source = script.source + EPILOGUE.format(skipped=SKIPPED, extra=extra)
            jobs.append(
                runner.Job(dataclasses.replace(script, source=source, modules=checker))
            )
    found = {}
    for job, output in runner.run_all(jobs):
        assert not isinstance(output, str), f"{job.script.name} {output}"
        if codes := json.loads(output["stdout"].splitlines()[-1]):
            found[job.script.name.removesuffix(".py")] = codes
    assert found == expected


def test_the_wheel_is_the_one_module(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    use = (
        "import importlib.metadata as m, pytree_check as p;"
        "print(p.__file__, m.requires('pytree-check'), p.check_pytree('a')[0].code)"
    )
    environment = os.environ | {"PYTHONPATH": str(wheel)}
    output = subprocess.check_output(
        [sys.executable, "-c", use], cwd=tmp_path, env=environment, text=True
    )
    assert (
        output == f"{wheel / 'pytree_check.py'} ['jax>=0.4.38', 'numpy'] not-an-array\n"
    )
