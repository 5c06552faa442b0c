"""What simulated visitors do."""

import random

from benchmarks.session import AppError, Session


async def gesture(session: Session, *, held: bool = False, point: bool = False) -> None:
    """Moves a guess, or a data point, by a few steps."""
    handles = [session.part(name) for name in session.parts if name.startswith("handle/")]
    handle = next((handle for handle in handles if ("rows" in handle) == point), handles[0])
    ids = handle.get("rows", [0])
    row = random.randrange(len(ids))
    value = [session.part(f"variable/{name}")[row if index is None else index] for name, index in handle["slots"]]
    for move in handle["moves"]:
        steps = random.choice((-3, -2, -1, 1, 2, 3))
        value = [float(f"{old + steps * step:.12g}") for old, step in zip(value, move, strict=True)]
    await session.send(name=handle["name"], value=value, index=ids[row], held=held)


async def other_loss(session: Session) -> None:
    menu, _ = session.widgets["Loss"]
    others = {"Squared", "Absolute", "Huber", "Pinball"} - {session.states[menu.id].string_value}
    await session.set("Loss", string_value=random.choice(sorted(others)))


async def any_change(session: Session) -> None:
    """Half are moves of the guess, a quarter moves of a data point, and a quarter the sidebar's loss."""
    before, dice = session.part("address"), random.random()
    if dice < 0.25 and "Loss" in session.widgets:
        await other_loss(session)
    else:
        await gesture(session, point=dice < 0.5)
    if session.part("address") == before:
        raise AppError(f"A change had no effect. {session.message}")


async def slide(session: Session) -> None:
    """The baseline's only gesture."""
    await session.set("Intercept", double_array_value={"data": [random.randint(60, 220)]})
