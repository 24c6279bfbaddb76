#!/usr/bin/env python3
"""A checkers engine to start from. It plays legal moves at random; make choose_move cleverer.

    crownhead check-engine "python3 starter_client.py"
    crownhead match "hub:python3 starter_client.py" greedy
    python3 starter_client.py --connect HOST:PORT --name NAME [--token TOKEN]

Squares use the classroom numbering. Black starts on 20 to 31, moves first, and heads for row 0:

     8  .  9  . 10  . 11  .      and so on up to 31
     .  4  .  5  .  6  .  7
     0  .  1  .  2  .  3  .      row 0, White's side
"""

from __future__ import annotations

import argparse
import random
import shlex
import socket
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

EMPTY = "e"
RECONNECT_SECONDS = 10


@dataclass(frozen=True)
class Move:
    start: int
    end: int
    captured: tuple[int, ...] = ()

    def __str__(self) -> str:
        return ("x" if self.captured else "-").join(map(str, (self.start, self.end, *self.captured)))


@dataclass(frozen=True)
class Position:
    turn: str  # "b" or "w"
    squares: str  # a letter a square: b and w for men, B and W for kings, e for empty

    def legal_moves(self) -> list[Move]:
        own = [square for square, piece in enumerate(self.squares) if piece.lower() == self.turn]
        jumps = [jump for square in own for jump in self._jumps(Move(square, square))]
        return jumps or [step for square in own for step in self._steps(square)]

    def after(self, move: Move) -> Position:
        squares = list(self.squares)
        piece = squares[move.start]
        for square in (move.start, *move.captured):
            squares[square] = EMPTY
        crowning_row = 0 if self.turn == "b" else 7
        squares[move.end] = piece.upper() if move.end // 4 == crowning_row else piece
        return Position("w" if self.turn == "b" else "b", "".join(squares))

    def _directions(self, square: int) -> list[tuple[int, int]]:
        rows = {"b": [-1], "w": [1]}.get(self.squares[square], [-1, 1])
        return [(down, right) for down in rows for right in (-1, 1)]

    def _steps(self, square: int) -> Iterator[Move]:
        for direction in self._directions(square):
            end = neighbour(square, direction, 1)
            if end is not None and self.squares[end] == EMPTY:
                yield Move(square, end)

    def _jumps(self, so_far: Move) -> Iterator[Move]:
        finished = True
        for direction in self._directions(so_far.start):
            over, end = (neighbour(so_far.end, direction, distance) for distance in (1, 2))
            if over is None or end is None or over in so_far.captured:
                continue
            # A king may land on the square that he left.
            is_free = self.squares[end] == EMPTY or end == so_far.start
            if is_free and self.squares[over].lower() not in (EMPTY, self.turn):
                finished = False
                yield from self._jumps(Move(so_far.start, end, (*so_far.captured, over)))
        if finished and so_far.captured:
            yield so_far


def neighbour(square: int, direction: tuple[int, int], distance: int) -> int | None:
    row = square // 4
    column = 2 * (square % 4) + row % 2
    row, column = row + direction[0] * distance, column + direction[1] * distance
    return 4 * row + column // 2 if 0 <= row < 8 and 0 <= column < 8 else None


def choose_move(position: Position, seconds: float) -> Move:
    """Your part. Answer within `seconds`; position.after(move) looks ahead."""
    return random.choice(position.legal_moves())


def read_position(arguments: dict[str, str]) -> Position:
    position = Position(arguments["pos"][0].lower(), arguments["pos"][1:])
    for text in arguments.get("moves", "").split():
        start, end, *captured = map(int, text.replace("-", "x").split("x"))
        position = position.after(Move(start, end, tuple(captured)))
    return position


def thinking_time(limits: dict[str, str]) -> float:
    """The seconds for one move: the least that the `level` lines allow, or 1 if they give no time."""
    allowed = [float(limits["move-time"])] if "move-time" in limits else []
    if "time" in limits:
        moves_to_go = int(limits.get("moves", 0)) or 30
        allowed.append(float(limits["time"]) / (moves_to_go + 1) + float(limits.get("inc", 0)) / 2)
    return min(allowed, default=1.0)


def talk(lines: Iterable[str], say: Callable[[str], object], identity: str) -> bool:
    """Speaks Hub, and returns whether the other end said `quit`."""
    position = Position("b", 12 * "w" + 8 * EMPTY + 12 * "b")
    limits: dict[str, str] = {}
    for line in lines:
        words = shlex.shlex(line, posix=True)
        words.whitespace_split, words.quotes, words.commenters = True, '"', ""
        command, *rest = list(words) or [""]
        arguments = dict(word.partition("=")[::2] for word in rest)
        if command == "hub":
            say(f"id {identity} frame=plain numbering=classroom")
            say("wait")
        elif command == "init":
            say("ready")
        elif command == "ping":
            say("pong")
        elif command == "pos":
            position = read_position(arguments)
        elif command == "level":
            limits.update(arguments)
        elif command == "go":
            say(f"done move={choose_move(position, thinking_time(limits))}")
            limits.clear()
        elif command == "error":
            sys.exit(f"refused: {arguments.get('message')}")
        elif command == "quit":
            return True
    return False


def join(address: str, identity: str) -> None:
    """Plays in a tournament, and rejoins it if the connection drops."""
    host, _, port = address.rpartition(":")
    deadline = time.monotonic() + RECONNECT_SECONDS
    while time.monotonic() < deadline:
        try:
            with socket.create_connection((host.strip("[]") or "127.0.0.1", int(port))) as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                try:
                    lines = connection.makefile(encoding="utf-8")
                    if talk(lines, lambda line: connection.sendall(f"{line}\n".encode()), identity):
                        return
                finally:
                    deadline = time.monotonic() + RECONNECT_SECONDS
        except OSError as error:
            print(f"{address}: {error}", file=sys.stderr)
        time.sleep(1)
    sys.exit(f"cannot reach a tournament at {address}")


def main() -> None:
    parser = argparse.ArgumentParser(description="A checkers engine that speaks Hub.")
    parser.add_argument("--connect", metavar="HOST:PORT", help="join a tournament")
    parser.add_argument("--name", default="starter")
    parser.add_argument("--token", default="", help="the tournament's join token")
    options = parser.parse_args()
    name = " ".join(options.name.replace('"', "'").split())
    identity = f'name="{name}" token="{options.token}"'
    if options.connect:
        join(options.connect, identity)
    else:
        talk(sys.stdin, lambda line: print(line, flush=True), identity)


if __name__ == "__main__":
    main()
