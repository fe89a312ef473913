"""Corner to corner over a GeoTIFF. Each note holds the seconds from heights in memory to the route."""

import time
from fractions import Fraction

import numpy as np
from measure import Answer

CELL_SIZE = 30.0
MAX_SLOPE = 0.7


def write_scenario(folder: str, family: str, size: int) -> Answer:
    """Ground whose corners are joined, as a raster and a scenario."""
    from pathlib import Path

    import rasterio

    import emberplan
    from emberplan.domains.ground.landscapes import landscape

    grid = {"crs": "EPSG:32612", "transform": rasterio.Affine(CELL_SIZE, 0, 4e5, 0, -CELL_SIZE, 5e6)}
    scenario = Path(folder, "trip.yaml")
    corners = f"start: {{row: 0, col: 0}}\ngoal: {{row: {size - 1}, col: {size - 1}}}\n"
    scenario.write_text(f"kind: route\nterrain: ground.tif\n{corners}", encoding="utf-8")
    for seed in range(20):
        with rasterio.open(
            Path(folder, "ground.tif"), "w", "GTiff", size, size, 1, dtype="float32", **grid
        ) as file:
            file.write(landscape(family, seed=seed, rows=size, columns=size, cell_size=CELL_SIZE), 1)
        if emberplan.solve(scenario).plan:
            return Answer("written")
    return Answer("no seed joins the corners")


def astar(folder: str) -> Answer:
    import emberplan
    from emberplan.adapters.kernel import Kernel
    from emberplan.astar.route import warm_up

    Kernel.interpreted_seconds_left = 0
    warm_up()  # loads the compiled search before the clock starts, as the others import theirs
    result = emberplan.solve(f"{folder}/trip.yaml")
    return Answer(result.status, cost=result.cost, nodes=result.expanded, note=str(result.seconds))


def mcp_geometric(folder: str) -> Answer:
    """Its cost belongs to a cell, so it cannot tell uphill from downhill. Ours is the ground's slope."""
    from skimage.graph import MCP_Geometric

    heights = _read(folder)
    started = time.perf_counter()
    slopes = np.hypot(*np.gradient(heights, CELL_SIZE))
    search = MCP_Geometric(np.sqrt(1 + slopes**2) * CELL_SIZE)
    goal = (len(heights) - 1,) * 2
    search.find_costs([(0, 0)], [goal])
    search.traceback(goal)
    return Answer("another cost", note=str(time.perf_counter() - started))


def scipy_dijkstra(folder: str) -> Answer:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    heights = _read(folder).astype(np.float64)
    started = time.perf_counter()
    size, framed = len(heights), np.pad(heights, 1, constant_values=np.nan)
    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    costs = np.empty((size, size, len(steps)))
    for index, (down, right) in enumerate(steps):
        run = CELL_SIZE * np.hypot(down, right)
        slope = (framed[1 + down : 1 + down + size, 1 + right : 1 + right + size] - heights) / run
        factor = 1 + np.where(slope > 0.2, slope, np.where(slope < -0.2, slope / 2, 0))
        costs[..., index] = np.where(abs(slope) <= MAX_SLOPE, run * np.sqrt(1 + slope**2) * factor, 0)
    costs = costs.reshape(size * size, -1)
    is_step = costs > 0
    offsets = np.array([down * size + right for down, right in steps], np.int32)
    targets = (np.arange(size * size, dtype=np.int32)[:, np.newaxis] + offsets)[is_step]
    firsts = np.concatenate(([0], is_step.sum(axis=1).cumsum())).astype(np.int32)
    graph = csr_array((costs[is_step], targets, firsts), shape=(size * size,) * 2)
    cost = dijkstra(graph, indices=0, return_predecessors=True)[0][-1]
    return Answer("optimal", cost=Fraction(cost), note=str(time.perf_counter() - started))


def _read(folder: str) -> np.ndarray:
    import rasterio

    with rasterio.open(f"{folder}/ground.tif") as file:
        return file.read(1)
