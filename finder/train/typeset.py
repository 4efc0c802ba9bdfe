"""Made-up text, drawn as ink: arrays in which 0 is paper and 255 is black, at 100 dpi."""

import functools
import random
from dataclasses import dataclass, replace
from pathlib import Path
from random import choice, randint, uniform
from typing import Any, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

Ink: TypeAlias = np.ndarray
Box = tuple[float, float, float, float]

# Regular and bold faces from Debian's fonts-liberation, fonts-urw-base35 and fonts-crosextra-carlito.
FAMILIES = [
    ("LiberationSerif-Regular", "LiberationSerif-Bold"),
    ("LiberationSans-Regular", "LiberationSans-Bold"),
    ("LiberationMono-Regular", "LiberationMono-Bold"),
    ("Carlito-Regular", "Carlito-Bold"),
    ("NimbusRoman-Regular", "NimbusRoman-Italic"),
    ("NimbusSans-Regular", "NimbusSans-Bold"),
    ("NimbusMonoPS-Regular", "NimbusMonoPS-Bold"),
    ("NimbusSansNarrow-Regular", "NimbusSansNarrow-Bold"),
    ("P052-Roman", "P052-Bold"),
    ("C059-Roman", "C059-Bold"),
]
VOCABULARY = """the of and to in a is for on by as at or are with from that this which were has been not its per net all the of
and year cost total other value rate group share assets income during period company amounts results average between
following financial statements including respectively information development approximately depreciation water sample
method shown given under within these their during level study system energy policy number annual report, used. data,
made. years. time, The In At Total Other Net Profit Balance Interest Current Number Average December (see 2019 12"""
WORDS = VOCABULARY.split()
FONT_FILES: dict[str, Path] = {}


def find_fonts(folder: Path) -> None:
    FONT_FILES.update({file.stem: file for file in folder.rglob("*.[ot]tf")})


def chance(share: float) -> bool:
    return random.random() < share


@functools.cache
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[face], size, layout_engine=ImageFont.Layout.BASIC)


@functools.cache
def _glyph(face: str, size: int, letter: str) -> Ink:
    # Drawn large and reduced, as a page is.
    font = _font(face, 3 * size)
    width, height = max(1, round(font.getlength(letter) / 3)), round(1.15 * size)
    image = Image.new("L", (3 * width, 3 * height))
    ImageDraw.Draw(image).text((0, 2.7 * size), letter, 255, font, anchor="ls")
    return np.asarray(image.reduce(3))


@functools.lru_cache(200_000)
def _word(face: str, size: int, text: str) -> Ink:
    return np.concatenate([_glyph(face, size, letter) for letter in text], 1)


@dataclass(frozen=True)
class Style:
    family: tuple[str, str]
    size: int
    leading: float
    justified: bool = False
    bold: bool = False
    capitals: bool = False

    @staticmethod
    def any() -> "Style":
        leading = uniform(1.4, 2.2) if chance(0.2) else uniform(1.12, 1.4)
        return Style(choice(FAMILIES), choice([9, 10, 11, 12, 12, 13, 13, 14, 14, 15, 16, 17]), leading, chance(0.4))

    @property
    def pitch(self) -> int:
        return round(self.size * max(self.leading, 1.15))

    def but(self, **changes: Any) -> "Style":
        return replace(self, **changes)

    def word(self, text: str) -> Ink:
        return _word(self.family[self.bold], self.size, text.upper() if self.capitals else text)

    def text(self, count: int, width: int, align: float = 0, indent: int = 0) -> Ink:
        """So many words, wrapped. align is 0 for left, 0.5 for centred and 1 for right. A negative indent hangs."""
        space = self.word(" ").shape[1]
        lines: list[list[Ink]] = [[]]
        used = max(indent, 0)
        for text in random.choices(WORDS, k=count):
            word = self.word(text)
            if lines[-1] and used + word.shape[1] > width:
                lines.append([])
                used = max(-indent, 0)
            lines[-1].append(word)
            used += word.shape[1] + space
        ink = blank((len(lines) - 1) * self.pitch + word.shape[0], width)
        for i, line in enumerate(lines):
            x: float = max(-indent if i else indent, 0)
            slack = max(0, width - x - sum(w.shape[1] + space for w in line) + space)
            extra = slack / (len(line) - 1) if self.justified and not align and i < len(lines) - 1 and len(line) > 3 else 0
            x += align * slack
            for word in line:
                put(ink, word, x, i * self.pitch)
                x += word.shape[1] + space + extra
        return ink if len(lines) > 1 or align else ink[:, : int(x - space)]

    def lines(self, count: float, width: int, align: float = 0, indent: int = 0) -> Ink:
        """About so many lines of words."""
        return self.text(max(1, round(count * width / self.word("sample ").shape[1] * 1.1)), width, align, indent)


def number(digits: int, decimals: int = 0, form: str = "{}") -> str:
    value = uniform(0, 10 ** max(1, digits - choice([0, 0, 1, 2])))
    return form.format(f"{value:,.{decimals}f}")


def blank(height: float, width: float) -> Ink:
    return np.zeros((max(1, int(height)), max(1, int(width))), np.uint8)


def put(target: Ink, ink: Ink, x: float, y: float) -> None:
    x, y = max(0, int(x)), max(0, int(y))
    place = target[y : y + ink.shape[0], x : x + ink.shape[1]]
    np.maximum(place, ink[: place.shape[0], : place.shape[1]], out=place)


def stack(parts: list[Ink], gap: int = 0) -> Ink:
    ink, y = blank(sum(p.shape[0] + gap for p in parts) - gap, max(p.shape[1] for p in parts)), 0
    for part in parts:
        put(ink, part, 0, y)
        y += part.shape[0] + gap
    return ink


def leader(ink: Ink, left: float, right: float, y: int, step: int) -> None:
    ink[y - 1 : y + 1, int(left) // step * step + step : max(0, int(right)) : step] = randint(170, 255)
