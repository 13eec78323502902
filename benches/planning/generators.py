"""A generator for each file in `domains/`. Sizes run from 1 to 4."""

from collections.abc import Callable
from itertools import pairwise, product

from problem import Problem

Generator = Callable[[Problem, int], None]


def blocks(p: Problem, size: int) -> None:
    names = p.some("block", 8 + 6 * size)
    p.holds("idle")
    for state in (p.holds, p.wants):
        towers: list[list[str]] = [[] for _ in range(2 + size)]
        for name in p.shuffled(names):
            p.random.choice(towers).append(name)
        for tower in filter(None, towers):
            for below, above in pairwise(tower):
                state("on", above, below)
            if state == p.holds:
                p.holds("grounded", tower[0])
                p.holds("top", tower[-1])


def depot(p: Problem, size: int) -> None:
    sites, crates = p.some("site", 3 + size), p.some("crate", 4 + 3 * size)
    pallets = p.some("pallet", 4 + 2 * size)
    site_of = {pallet: sites[at % len(sites)] for at, pallet in enumerate(pallets)}
    p.each("idle", sites)
    for truck in p.some("truck", 2):
        p.holds("parked", truck, p.pick(sites))
    for state in (p.holds, p.wants):
        stacks = {pallet: [pallet] for pallet in pallets}
        for crate in p.shuffled(crates):
            stack = stacks[p.pick(pallets)]
            state("on", crate, stack[-1])
            stack.append(crate)
        if state == p.holds:
            for pallet, stack in stacks.items():
                p.holds("top", stack[-1])
                for base in stack:
                    p.holds("at", base, site_of[pallet])


def gripper(p: Problem, size: int) -> None:
    here, there = p.some("room", 2)
    p.holds("robot", here)
    p.each("empty", p.some("hand", 2))
    for ball in p.some("ball", 12 * size):
        p.holds("lies", ball, here)
        p.wants("lies", ball, there)


def miconic(p: Problem, size: int) -> None:
    riders = p.some("rider", 6 + 6 * size)
    floors = p.some("floor", 2 * len(riders))
    p.holds("lift", floors[0])
    p.each("hurried", riders[:2])
    for rider, origin in zip(riders, p.shuffled(floors), strict=False):
        p.holds("from", rider, origin)
        p.holds("to", rider, p.pick([floor for floor in floors if floor != origin]))
        p.wants("arrived", rider)
    for one, other in product(riders[2:5], riders[-2 * size :]):
        p.holds("rivals", one, other)
        p.holds("rivals", other, one)


def rovers(p: Problem, size: int) -> None:
    names, spots = p.some("rover", 2 + 2 * size), p.some("spot", 10 + 10 * size)
    p.each("signal", p.random.sample(spots, 3 + size))
    p.each("empty", names)
    for rover in names:
        p.holds("at", rover, p.pick(spots))
        for spot in p.random.sample(spots, 4):
            p.holds("marker", rover, spot)
        for edge in p.network(spots, len(spots) // 2):
            p.holds("passable", rover, *edge)
    for at, finding in enumerate(p.some("finding", 6 + 8 * size)):
        for spot in p.random.sample(spots, 1 if at % 3 else 4):
            p.holds("buried" if at % 3 else "seen", finding, spot)
        for rover in p.random.sample(names, len(names) // 2):
            p.holds("equipped", rover, finding)
        p.wants("sent", finding)


def zenotravel(p: Problem, size: int) -> None:
    cities, levels = p.some("city", 4 + 4 * size), p.levels(7)
    for plane in p.some("plane", 1 + size):
        p.holds("landed", plane, p.pick(cities))
        p.holds("fuel", plane, p.pick(levels))
    p.scatter(p.some("person", 5 + 5 * size), cities)


def logistics(p: Problem, size: int) -> None:
    towns = 3 + 2 * size
    stops = p.some("stop", 4 * towns)
    routes = [stops[town::towns] for town in range(towns)] + [stops[:towns]] * (1 + size)
    for vehicle, route in zip(p.some("vehicle", len(routes)), routes, strict=True):
        p.holds("parked", vehicle, p.pick(route))
        for stop in route:
            p.holds("serves", vehicle, stop)
    p.scatter(p.some("parcel", 4 + 8 * size), stops)


def satellite(p: Problem, size: int) -> None:
    crafts, stars, bands = p.some("craft", 2 + size), p.some("star", 10 + 15 * size), p.some("band", 5)
    p.each("spare", crafts)
    for craft in crafts:
        p.holds("faces", craft, p.pick(stars))
    p.wants("faces", crafts[0], p.pick(stars))
    for at, sensor in enumerate(p.some("sensor", 3 * len(crafts))):
        p.holds("carries", crafts[at // 3], sensor)
        p.holds("reference", sensor, p.pick(stars[:5]))
        p.holds("senses", sensor, bands[at % 5])
        p.holds("senses", sensor, p.pick(bands))
    for star in stars[5:]:
        p.wants("recorded", star, p.pick(bands))


def driverlog(p: Problem, size: int) -> None:
    count = 5 + 3 * size
    stops = p.some("stop", 3 * count)
    towns = stops[:count]
    for edge in p.network(towns, 2 * count):
        p.holds("road", *edge)
    trails = [edge for edge in p.network(towns, count // 2) if edge[0] < edge[1]]
    for middle, ends in zip(stops[count:], trails, strict=False):
        for end in ends:
            p.holds("trail", end, middle)
            p.holds("trail", middle, end)
    trucks = p.some("truck", 1 + size)
    p.each("vacant", trucks)
    p.scatter(trucks + p.some("driver", 1 + size) + p.some("parcel", 4 + 4 * size), towns)


def visitall(p: Problem, size: int) -> None:
    side = 6 + 6 * size
    board = p.board(side, side)
    p.join("beside", board)
    first = p.pick(list(board.values()))
    p.holds("at", first)
    p.holds("trodden", first)
    for cell in board.values():
        p.wants("trodden", cell)


def barman(p: Problem, size: int) -> None:
    drinks, spirits, levels = p.some("drink", 2 + 2 * size), p.some("spirit", 4), p.levels(3)
    glasses, [shaker] = p.some("glass", len(drinks) + 1), p.some("shaker", 1)
    p.each("free", p.some("hand", 2))
    for predicate in ("standing", "empty", "clean"):
        p.each(predicate, [*glasses, shaker])
    p.holds("lowest", levels[0])
    p.holds("filled", shaker, levels[0])
    for drink, glass in zip(p.shuffled(drinks), glasses, strict=False):
        p.holds("recipe", drink, *p.random.sample(spirits, 2))
        p.wants("has", glass, drink)


def childsnack(p: Problem, size: int) -> None:
    guests, tables = p.some("guest", 3 + 2 * size), p.some("table", 4)
    allergic = p.random.sample(guests, 2 * len(guests) // 5)
    for kind in ("loaf", "filling"):
        stock = p.some(kind, len(guests))
        p.each("stocked", stock)
        p.each("safe", p.random.sample(stock, len(allergic)))
    p.each("unmade", p.some("meal", len(guests) + 2))
    p.holds("kitchen", tables[0])
    for tray in p.some("tray", 2):
        p.holds("at", tray, tables[0])
    for guest in guests:
        p.holds("allergic" if guest in allergic else "hardy", guest)
        p.holds("sits", guest, p.pick(tables[1:]))
        p.wants("fed", guest)


def transport(p: Problem, size: int) -> None:
    stops, levels = p.some("stop", 8 + 8 * size), p.levels(5)
    p.costs(0, "total-cost")
    for edge in p.network(stops, len(stops) // 2):
        p.holds("road", *edge)
        p.costs(p.random.randint(10, 50), "length", *edge)
    for truck in p.some("truck", 2 + size // 2):
        p.holds("parked", truck, p.pick(stops))
        p.holds("room", truck, p.pick(levels[2:]))
    p.scatter(p.some("parcel", 4 + 3 * size), stops)


def elevators(p: Problem, size: int) -> None:
    floors, levels = p.some("floor", 9 + 4 * size), p.levels(5)
    p.costs(0, "total-cost")
    half = len(floors) // 2
    routes = [(floors[: half + 1], 5, 1), (floors[half:], 5, 1), (floors[::2], 1, 3), (floors[::4], 1, 2)]
    for lift, (route, wait, pace) in zip(p.some("lift", len(routes)), routes, strict=True):
        p.holds("stands", lift, p.pick(route))
        p.holds("room", lift, p.pick(levels[2:]))
        for one, other in product(route, route):
            p.holds("serves", lift, one)
            p.costs(wait + pace * abs(floors.index(one) - floors.index(other)), "time", lift, one, other)
    p.scatter(p.some("rider", 4 + 5 * size), floors)


def sokoban(p: Problem, size: int) -> None:
    side = 6 + size
    board = p.board(side, side, side * side // 4)
    steps, lines = p.join("beside", board), p.join("line", board, 3)
    keeper, *boxes = p.random.sample(sorted({line[1] for line in lines}), 4 + size)
    for box in boxes:
        p.wants("box", box)
    # The keeper walks away from the goal and pulls boxes, so there is a plan.
    for _ in range(3000):
        onward = [to for origin, to in steps if origin == keeper and to not in boxes]
        to = p.pick(onward or [keeper])
        for ahead, middle, behind in lines:
            if (ahead, middle) == (to, keeper) and behind in boxes and p.random.random() < 0.7:
                boxes[boxes.index(behind)] = keeper
        keeper = to
    p.holds("keeper", keeper)
    p.each("box", boxes)
    p.each("open", [cell for cell in board.values() if cell != keeper and cell not in boxes])


def parking(p: Problem, size: int) -> None:
    bays = p.some("bay", 4 + size)
    cars = p.some("car", 2 * len(bays) - 2)
    for state, order in ((p.holds, p.shuffled(cars)), (p.wants, cars)):
        for car, bay in zip(order, bays, strict=False):
            state("in", car, bay)
        for outer, inner in zip(order[len(bays) :], order, strict=False):
            state("blocks", outer, inner)
        if state == p.holds:
            p.each("inner", order[: len(bays)])
            p.each("free", order[len(cars) - len(bays) :])


def floortile(p: Problem, size: int) -> None:
    board, colours = p.board(3 + size // 4, 3 + (size + 1) // 2 + size // 2 % 2), p.some("colour", 2)
    p.join("beside", board)
    taken = p.random.sample(list(board.values()), 2)
    p.each("open", [cell for cell in board.values() if cell not in taken])
    for painter, cell, colour in zip(p.some("painter", 2), taken, colours, strict=True):
        p.holds("at", painter, cell)
        p.holds("uses", painter, colour)
    for (x, y), cell in board.items():
        if y:
            p.holds("reaches", cell, board[x, y - 1])
            p.holds("reaches", board[x, y - 1], cell)
            p.wants("painted", cell, colours[(x + y) % 2])


def tiles(p: Problem, size: int) -> None:
    board = p.board(3 + (size + 1) // 2, 3 + size // 2)
    steps, [gap, *cells] = p.join("beside", board), board.values()
    tile_at = dict(zip(cells, p.some("tile", len(cells)), strict=True))
    for cell, tile in tile_at.items():
        p.wants("at", tile, cell)
    for _ in range(2000):
        to = p.pick([to for origin, to in steps if origin == gap])
        tile_at[gap], gap = tile_at.pop(to), to
    p.holds("gap", gap)
    for cell, tile in tile_at.items():
        p.holds("at", tile, cell)


def grid(p: Problem, size: int) -> None:
    board = p.board(5 + size, 5 + size)
    p.join("beside", board)
    cells, keys = list(board.values()), p.some("key", 6 + 2 * size)
    locked, unlocked = cells[: len(cells) // 3], cells[len(cells) // 3 :]
    p.holds("idle")
    p.holds("porter", p.pick(unlocked))
    p.each("open", unlocked)
    for cell in locked:
        for key in keys[p.random.randrange(3) :: 3]:
            p.holds("fits", key, cell)
    for at, key in enumerate(keys):
        p.holds("lies", key, p.pick(unlocked if at < 3 else cells))
    for key in p.random.sample(keys, 3 + size):
        p.wants("lies", key, p.pick(cells))


def fuel(p: Problem, size: int) -> None:
    stops = p.some("stop", 6 + 2 * size)
    roads, route = p.network(stops, len(stops) // 2), [stops[0]]
    for road in roads:
        p.holds("road", *road)
    for _ in range(2 * len(stops)):
        onward = [to for origin, to in roads if origin == route[-1]]
        route.append(min(p.shuffled(onward), key=route.count))
    p.holds("truck", route[0])
    p.holds("fuel", p.levels(len(route))[-1])
    for parcel in p.some("parcel", len(stops)):
        first, last = sorted(p.random.sample(range(len(route)), 2))
        p.holds("at", parcel, route[first])
        p.wants("at", parcel, route[last])


def openstacks(p: Problem, size: int) -> None:
    orders = p.some("order", 10 + 10 * size)
    products = p.some("product", len(orders))
    p.costs(0, "total-cost")
    p.holds("benches", p.levels(len(orders) + 1)[0])
    p.each("waiting", orders)
    for order in orders:
        p.wants("sent", order)
        for wanted in p.random.sample(products, p.random.randint(1, 3)):
            p.holds("wants", order, wanted)


def pegs(p: Problem, size: int) -> None:
    board = p.board(6, 6)
    lines, last = p.join("line", board, 3), board[2, 3]
    taken = {last}
    for _ in range(12 + 3 * size):
        undoable = [line for line in lines if line[2] in taken and not taken & set(line[:2])]
        if undoable:
            taken ^= set(p.random.choice(undoable))
    for cell in board.values():
        p.holds("peg" if cell in taken else "hole", cell)
        p.wants("peg" if cell == last else "hole", cell)


def termes(p: Problem, size: int) -> None:
    board, levels = p.board(4, 3), p.levels(3 + (size + 1) // 2)
    p.join("beside", board)
    quarry, *cells = board.values()
    p.holds("at", quarry)
    p.holds("quarry", quarry)
    for one, other in product(range(len(levels)), repeat=2):
        if abs(one - other) <= 1:
            p.holds("near", levels[one], levels[other])
    towers = p.random.sample(cells[4:], 2 - size % 2)
    for cell in board.values():
        p.holds("height", cell, levels[0])
        p.wants("height", cell, levels[-1] if cell in towers else levels[0])


def power(p: Problem, size: int) -> None:
    nodes = p.some("node", 10 + 8 * size)
    faults, houses = nodes[: 1 + size], nodes[1 + size :]
    p.holds("source", houses[0])
    p.holds("crew", houses[0])
    lines = p.network(houses, size)
    for fault in faults:
        house = p.pick(houses)
        lines += [(fault, house), (house, fault)]
        p.wants("not", f"(live {fault})")
    for one, other in lines:
        if one < other:
            p.holds("line", one, other)
            if one in faults or other in faults or p.random.random() < 0.6:
                p.holds("closed", one, other)
    for house in houses:
        p.wants("live", house)


def spanner(p: Problem, size: int) -> None:
    stops, nuts = p.some("stop", 4 + 2 * size), p.some("nut", 2 + 2 * size)
    p.holds("walker", stops[0])
    for road in pairwise(stops):
        p.holds("onward", *road)
    for tool in p.some("tool", len(nuts) + 1):
        p.holds("lies", tool, p.pick(stops[:-1]))
    for nut in nuts:
        p.holds("loose", nut, stops[-1])
        p.wants("tight", nut)


def market(p: Problem, size: int) -> None:
    stops, trucks, levels = p.some("stop", 4 + size), p.some("truck", 2 + size // 2), p.levels(5)
    p.holds("home", stops[0])
    for road in p.network(stops, size):
        p.holds("road", *road)
    for truck in trucks:
        p.holds("parked", truck, stops[0])
    for good in p.some("good", 4 + 3 * size):
        p.holds("stored", good, levels[0])
        p.wants("stored", good, p.pick(levels[1:]))
        for stop in p.random.sample(stops[1:], 3):
            p.holds("offered", good, stop, levels[2])
        for truck in trucks:
            p.holds("aboard", good, truck, levels[0])


def scanalyzer(p: Problem, size: int) -> None:
    belts = p.some("belt", 6 + 2 * size)
    p.holds("scans", belts[0], belts[1])
    for pair in product(belts[::2], belts[1::2]):
        p.holds("joined", *pair)
    for pot, belt in zip(p.some("pot", len(belts)), p.shuffled(belts), strict=True):
        p.holds("on", pot, belt)
        p.wants("on", pot, belt)
        p.wants("scanned", pot)


TUNED: list[Generator] = [
    blocks,
    depot,
    gripper,
    miconic,
    rovers,
    zenotravel,
    logistics,
    satellite,
    driverlog,
    visitall,
    barman,
    childsnack,
    transport,
    elevators,
    sokoban,
    parking,
    floortile,
    tiles,
    termes,
    power,
]
# No setting of the search was chosen on these.
HELD_OUT: list[Generator] = [grid, fuel, openstacks, pegs, spanner, market, scanalyzer]
