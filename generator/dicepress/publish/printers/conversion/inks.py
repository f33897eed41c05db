"""From a screen's colours to a printer's: sRGB, grey, or CMYK within a limit of ink."""

import io
from functools import cache
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter

from dicepress.core.errors import DicepressError
from dicepress.publish.printers.marks.marks import Colour

Mode = Literal["RGB", "L", "CMYK"]
Values = NDArray[np.float64]

# How a press shows paper, Y, M, MY, C, CY, CM and CMY, in sRGB. Tints lie between these. They are a
# least-squares fit to SWOP on coated paper, so some lie outside what a screen can show.
_OVERPRINTS = np.array(
    [
        (255, 255, 255),
        (258, 231, 31),
        (229, 36, 132),
        (229, 52, 40),
        (-94, 157, 230),
        (-18, 156, 85),
        (60, 55, 140),
        (58, 56, 56),
    ]
)
# How far each ink's tints bend from a straight line, from the same fit.
_BENDS, _BLACK_BEND = np.array([-0.28, -0.04, -0.12]), -0.1
# Solid black ink is this light, so any darker grey is solid too, and prints without dots.
_BLACK_INK = 0.13
_LUMA = (0.299, 0.587, 0.114)
# A colour whose parts differ by less than this is drawn toward black ink alone.
_NEARLY_GREY = 0.02
_STEPS = 33


def as_rgb(colour: Colour) -> Colour:
    if len(colour) == 4:
        (seen,) = _printed(np.array([colour[:3]]), np.array([colour[3]]))
        return tuple(seen.clip(0, 1).tolist())
    return colour * (3 // len(colour))


def lightness(colour: Colour) -> float:
    return sum(share * part for share, part in zip(_LUMA, as_rgb(colour), strict=True))


def _printed(cmy: Values, black: Values) -> Values:
    """Neugebauer's model: each overprint counts by the share of the paper that it covers."""
    cmy, black = cmy + _BENDS * cmy * (1 - cmy), black + _BLACK_BEND * black * (1 - black)
    shares = np.stack(
        [np.where(inked, cmy, 1 - cmy).prod(axis=1) for inked in product((0, 1), repeat=3)], axis=1
    )
    seen: Values = (shares @ _OVERPRINTS / 255) * (1 - (1 - _BLACK_INK) * black[:, None])
    return seen


def _black_for(light: Values) -> Values:
    return np.clip((1 - light) / (1 - _BLACK_INK), 0, 1)


def _by_model(rgb: Values) -> Values:
    """Black takes most of what the colour has of grey. Each other ink then closes the gap in the
    one part of RGB that it absorbs, for a fixed number of rounds.
    """
    black = _black_for(rgb.max(axis=1)) ** 1.7
    cmy = 1 - rgb
    for _ in range(30):
        cmy = np.clip(cmy + 0.8 * (_printed(cmy, black) - rgb), 0, 1)
    return np.column_stack([cmy, black])


def _by_profile(rgb: Values, profile: bytes) -> Values:
    picture = Image.fromarray(np.rint(rgb * 255).astype(np.uint8)[None])
    inked: Values = np.asarray(_transform(profile).apply(picture))[0] / 255
    return inked


@cache
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform:
    try:
        opened = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if opened.profile.device_class == "prtr":
            return ImageCms.buildTransform(
                ImageCms.createProfile("sRGB"),
                opened,
                "RGB",
                "CMYK",
                ImageCms.Intent.RELATIVE_COLORIMETRIC,
                ImageCms.Flags.BLACKPOINTCOMPENSATION,
            )
    except (OSError, ImageCms.PyCMSError):
        pass
    raise DicepressError(
        "This is not a printer's CMYK profile.",
        fix="Name the .icc file that your printer gives, or leave the setting out.",
    )


def profile_name(profile: bytes) -> str:
    """Raises a DicepressError for a file that cannot be used."""
    return (_transform(profile).output_profile.profile.profile_description or "").strip()


def _limited(cmyk: Values, most_ink: int) -> Values:
    """Grey that three inks make is moved to black, and then those three are thinned alike."""
    # Rounding to eight bits, here and at the printer, must not carry the sum over.
    most = (most_ink - 1.5) / 100
    cmy, black = cmyk[..., :3], cmyk[..., 3:]
    excess = np.maximum(cmyk.sum(axis=-1, keepdims=True) - most, 0)
    moved = np.minimum(np.minimum(excess / 2, cmy.min(axis=-1, keepdims=True)), 1 - black)
    cmy, black = cmy - moved, black + moved
    share = np.minimum((most - black) / np.maximum(cmy.sum(axis=-1, keepdims=True), 1e-6), 1)
    return np.concatenate([cmy * share, black], axis=-1)


def separated(rgb: Values, profile: bytes, most_ink: int) -> Values:
    cmyk = _by_profile(rgb, profile) if profile else _by_model(rgb)
    grey = np.zeros_like(cmyk)
    grey[:, 3] = _black_for(rgb @ _LUMA)
    coloured = np.minimum(np.ptp(rgb, axis=1, keepdims=True) / _NEARLY_GREY, 1)
    return _limited(coloured * cmyk + (1 - coloured) * grey, most_ink)


@cache
def _table(profile: bytes, most_ink: int) -> ImageFilter.Color3DLUT:
    steps = np.linspace(0, 1, _STEPS)
    rgb = np.array(list(product(steps, repeat=3)))[:, ::-1]
    table = separated(rgb, profile, most_ink).astype(np.float32).ravel()
    return ImageFilter.Color3DLUT(_STEPS, table.tolist(), channels=4, target_mode="CMYK")


class Inks:
    """Flat colours and pictures go through one conversion, so that no seam shows between them."""

    def __init__(self, mode: Mode, profile: bytes = b"", most_ink: int = 400) -> None:
        self.mode = mode
        self.profile = profile
        self._most_ink = most_ink
        self._known: dict[Colour, Colour] = {}

    def colour(self, colour: Colour) -> Colour:
        if colour not in self._known:
            self._known[colour] = self._converted(colour)
        return self._known[colour]

    def _converted(self, colour: Colour) -> Colour:
        if self.mode == "RGB":
            return as_rgb(colour)
        if self.mode == "CMYK" and len(colour) == 4:
            within = round(100 * sum(colour), 6) <= self._most_ink
            return colour if within else tuple(_limited(np.array(colour), self._most_ink).tolist())
        pixel = Image.new("RGB", (1, 1), tuple(round(255 * part) for part in as_rgb(colour)))
        return tuple(part / 255 for part in self.picture(pixel).tobytes())

    def picture(self, picture: Image.Image) -> Image.Image:
        if self.mode == "RGB":
            return picture.convert("RGB")
        if picture.mode == self.mode == "CMYK":
            rows = (_limited(row / 255, self._most_ink) for row in np.asarray(picture))
            data = b"".join(np.rint(row * 255).astype(np.uint8).tobytes() for row in rows)
            return Image.frombytes("CMYK", picture.size, data)
        black = picture.convert("L").point(np.rint(255 * _black_for(np.arange(256) / 255)).tolist())
        if self.mode == "L":
            return black.point(lambda level: 255 - level)
        inked = picture.filter(_table(self.profile, self._most_ink))
        # The table blends its neighbours, which would leave a trace of colour in pure greys.
        red, green, blue = map(np.asarray, picture.split())
        none = Image.new("L", picture.size)
        greys = Image.fromarray((red == green) & (green == blue))
        inked.paste(Image.merge("CMYK", (none, none, none, black)), mask=greys)
        return inked
