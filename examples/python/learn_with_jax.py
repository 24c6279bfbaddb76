"""A JAX network learns from the champion's self-play, and then plays: python learn_with_jax.py [ROUNDS]"""

import sys
from typing import Any

import crownhead
import jax
import jax.numpy as jnp
import numpy as np
from jax.example_libraries import optimizers, stax

rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 30
initialize, network = stax.serial(stax.Dense(256), stax.Relu, stax.Dense(32), stax.Relu, stax.Dense(1))
start, update, weights_of = optimizers.adam(optimizers.polynomial_decay(3e-3, 500 * rounds, 1e-4))
state = start(initialize(jax.random.key(1), (-1, 128))[1])


def loss(weights: Any, features: Any, targets: Any) -> Any:
    # A target is an expected result, from -1 to 1, and the network answers in men.
    return jnp.mean((jnp.tanh(0.6 * network(weights, features)[:, 0]) - targets) ** 2)


def learn(step: int, state: Any, features: Any, targets: Any) -> Any:
    return update(step, jax.grad(loss)(weights_of(state), features.astype(jnp.float32), targets), state)


compiled = jax.jit(learn)
random = np.random.default_rng(1)
for number in range(rounds):
    data = crownhead.self_play("champion", 8000, seed=number)
    # A search never scores a position with a capture, so only the quiet ones are learnt.
    batches = random.choice(np.flatnonzero(data["quiet"]), (500, 1024))
    for step, rows in enumerate(batches, 500 * number):
        state = compiled(step, state, data["features"][rows], data["targets"][rows])

weights = weights_of(state)
model = crownhead.Model(jax.jit(lambda features: network(weights, features)), pad=True, min_batch=256)
print("Rating:", crownhead.rating(model, games=min(1000, 40 * rounds)))
print("Against material:", crownhead.match(model, "material"))
