"""Seeded transactions of several shapes. Each gives a row number and an item for every occurrence."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
# The first generator lays out the world, the same for every batch; the second draws the rows.
Shape = Callable[[Generator, Generator, int], tuple[Numbers, Numbers]]


def skewed(random: Generator, choices: int, size: int | tuple[int, int], power: float = 1.0) -> Numbers:
    """Numbers below `choices`, by Zipf's law."""
    weights = np.cumsum(np.arange(2, choices + 2) ** -power)
    return np.asarray(np.searchsorted(weights, random.random(size) * weights[-1]), np.int64)


def clicks(_: Generator, random: Generator, rows: int) -> tuple[Numbers, Numbers]:
    """Short visits to a site of 50,000 pages, which mostly stay within one section."""
    row = np.repeat(np.arange(rows), np.minimum(random.geometric(0.14, rows), 150))
    in_section = skewed(random, 500, rows)[row] * 100 + skewed(random, 100, len(row))
    return row, np.where(random.random(len(row)) < 0.6, in_section, skewed(random, 50_000, len(row)))


def shop(world: Generator, random: Generator, rows: int) -> tuple[Numbers, Numbers]:
    """Baskets of about 20 out of 3,000 products, bought for a few recipes at a time."""
    recipes = skewed(world, 3_000, (1_500, 8), 0.7)
    row = np.repeat(np.arange(rows), 1 + random.poisson(2.5, rows))
    items = recipes[skewed(random, len(recipes), len(row), 0.6)].ravel()
    bought = random.random(len(items)) < 0.7
    return np.repeat(row, 8)[bought], items[bought]


def table(
    world: Generator, random: Generator, rows: int, columns: int, values: int, noise: float
) -> tuple[Numbers, Numbers]:
    """One value for each column, near one of a few profiles."""
    profiles = skewed(world, values, (24, columns), 3.0)
    strays = random.random((rows, columns)) < world.uniform(0, 2 * noise, columns)
    cells = np.where(strays, skewed(random, values, (rows, columns)), profiles[skewed(random, 24, rows)])
    return np.repeat(np.arange(rows), columns), (cells + values * np.arange(columns)).ravel()


def survey(world: Generator, random: Generator, rows: int) -> tuple[Numbers, Numbers]:
    """Noisy answers to 30 questions."""
    return table(world, random, rows, 30, 8, 0.3)


def board(world: Generator, random: Generator, rows: int) -> tuple[Numbers, Numbers]:
    """Very dense: positions in a game of 36 squares."""
    return table(world, random, rows, 36, 3, 0.04)


def logs(world: Generator, random: Generator, rows: int) -> tuple[Numbers, Numbers]:
    """Wide rows that repeat: 2,000 kinds of event, each with its own 14 of 600 tags."""
    kinds = skewed(world, 600, (2_000, 14))
    return np.repeat(np.arange(rows), 14), kinds[skewed(random, len(kinds), rows)].ravel()


SHAPES: dict[str, Shape] = {shape.__name__: shape for shape in (clicks, shop, survey, board, logs)}
