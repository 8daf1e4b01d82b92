from collections import OrderedDict

import jax

layers = {"input": 1.0, "hidden": 2.0, "decoder": 3.0}
identity = jax.jit(lambda tree: tree)

plain = list(identity(layers))
ordered = list(identity(OrderedDict(layers)))
print("dict:", plain)
print("OrderedDict:", ordered)
assert plain == sorted(layers) and ordered == list(layers)
