"""What is printed and written on a worksheet: random, but shaped like the real thing."""

from ctrnet.datasets.pages.scripts import SCRIPTS, vocabulary
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import ALPHABETS
from ctrnet.datasets.synthesis.lettering import ENGLISH

# Characters of few strokes are the common ones, and the easiest to take for handwriting.
SIMPLE_CHINESE = "一二三十个八人入七九几了力千大小上下口山川么之也不中少是的有以为分米元角在于我心"
PUNCTUATION = {"latin": "..,,?:;!'\"-", "chinese": "，，，。。、？：；“”《》！①②③"}  # noqa: RUF001
SYMBOLS = "°%±≈≠≤≥∠△□○√×÷πθαβ∑∫∞→←[]{}|/*~"
SIGNS = "☐☐☐☑☒✓✓✔✗✘○○●◇➔➤✎✂★☆♪☺"


def number(chance: Chance) -> str:
    whole = str(chance.randrange(10 ** chance.choice([1, 1, 2, 2, 2, 3, 4])))
    return f"{whole}.{chance.randrange(100)}" if chance.happens(0.1) else whole


def arithmetic(chance: Chance) -> str:
    """The left side of a sum or an equation."""
    gap = chance.choice(["", "", " "])
    terms = [number(chance) for _ in range(chance.choice([2, 2, 2, 3]))]
    if chance.happens(0.2):
        terms[0] = terms[0][:1] + chance.choice("xxyabn")
    text = terms[0] + "".join(gap + chance.choice("++−−×÷") + gap + term for term in terms[1:])
    return (f"({text})" if chance.happens(0.1) else text) + gap + chance.choice("======<>")


def word(chance: Chance, script: str) -> str:
    if script in SCRIPTS:
        return chance.choice(vocabulary(script))
    if script == "chinese":
        return "".join(
            chance.choice(SIMPLE_CHINESE if chance.happens(0.35) else ALPHABETS[script])
            for _ in range(chance.randint(1, 4))
        )
    letters = "".join(chance.choices(ENGLISH, k=chance.choice([1, 2, 3, 3, 4, 4, 5, 6, 8])))
    return chance.choices([letters, letters.title(), letters.upper()], [14, 4, 1])[0]


def token(chance: Chance, script: str) -> str:
    """The next piece of running text, with any space after it."""
    kind = chance.random()
    text = number(chance) if kind < 0.1 else word(chance, script if kind < 0.96 else "latin")
    if chance.happens(0.2):
        text += chance.choice(PUNCTUATION.get(script, PUNCTUATION["latin"]))
    elif chance.happens(0.04):
        text += chance.choice(SYMBOLS)
    return text if script == "chinese" else text + " "


def measure(chance: Chance) -> str:
    """An angle, a length or a term, as pupils note them beside a figure."""
    angle, length = chance.randrange(10, 180, 5), chance.randint(1, 20)
    term = chance.choice("nxab") + chance.choice("+−=") + chance.choice("12345")
    return chance.choice([f"{angle}°", f"{angle}°", f"{length}cm", str(length), term, f"({term})"])


def answer(chance: Chance, kind: str, script: str) -> str:
    """What a pupil puts in a blank of some kind; by default, words."""
    if kind == "digit":
        return chance.choice("011123456789")
    if kind == "measure":
        return measure(chance)
    if kind == "number":
        return number(chance)
    if kind == "choice":
        return chance.choice("AABBCCDD✓✓×✗<>=abcTF")
    if kind == "working":
        return arithmetic(chance) + number(chance)
    return token(chance, script)
