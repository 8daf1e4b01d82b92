from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Particle:
    velocity: jax.Array
    mass: jax.Array
    kind: str = field(metadata={"static": True})


def energy(particle: Particle) -> jax.Array:
    return particle.mass * jnp.sum(particle.velocity**2) / 2


particles = [Particle(jnp.ones(2), jnp.array(mass), "ion") for mass in (1.0, 2.0, 3.0)]

stacked = jax.tree.map(lambda *leaves: jnp.stack(leaves), *particles)
print("energies:", jax.vmap(energy)(stacked))

leaves, structure = jax.tree.flatten(stacked)
unstacked = [jax.tree.unflatten(structure, row) for row in zip(*leaves, strict=True)]
print("masses after unstacking:", [float(particle.mass) for particle in unstacked])
assert jax.vmap(energy)(stacked).tolist() == [1, 2, 3] and unstacked[2].mass == 3
