"""Evolves topologies with neat-python, by head-to-head games: python evolve_with_neat.py [GENERATIONS]"""

import random
import sys
from pathlib import Path
from typing import Any

import crownhead
import neat
import numpy as np
from numpy.typing import NDArray

generations = int(sys.argv[1]) if len(sys.argv) > 1 else 20
kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation)
config = neat.Config(*kinds, str(Path(__file__).with_name("neat.cfg")))
# With NumPy's tanh, a network takes a whole batch of positions at once.
config.genome_config.add_activation("soft", lambda sums: np.tanh(sums / 4) * 4)
random.seed(1)


def player(genome: Any) -> crownhead.Model:
    network = neat.nn.FeedForwardNetwork.create(genome, config)

    def score(features: NDArray[np.float32]) -> NDArray[np.float32]:
        # Its 10 inputs are the mover's lead in men and in kings: in all, and more faintly in each quarter of the board.
        own, others = features.reshape(-1, 2, 2, 4, 8).sum(axis=4).swapaxes(0, 1)
        leads = own - others[:, :, ::-1]
        [scores] = network.activate([*leads.sum(axis=2).T, *leads.reshape(-1, 8).T / 20])
        return np.broadcast_to(scores, len(features))

    return crownhead.Model(score)


def measure(genomes: list[tuple[int, Any]], _: Any) -> None:
    # Fitness is relative to the rivals, so the whole generation plays, in one call.
    players = [player(genome) for _, genome in genomes]
    fitness = crownhead.evaluate(players, games=16, depth=2, seed=population.generation)
    for (_, genome), score in zip(genomes, fitness, strict=True):
        genome.fitness = float(score)
    leaders.append(players[fitness.argmax()])


leaders: list[crownhead.Model] = []
population = neat.Population(config)
population.run(measure, generations)
print("Against material:", crownhead.match(leaders[-1], "material"))
