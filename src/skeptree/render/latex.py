"""Text as LaTeX that compiles with pdflatex and no packages, and that can run no command of its own."""

import re
import unicodedata

from skeptree.render.escape import MATHEMATICS, one_line

_TEXT = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "‐": "-",
    "‑": "-",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
}
_SYMBOL_NAMES = """α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta
    ι iota κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi
    ψ psi ω omega Γ Gamma Δ Delta ∆ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega
    ≤ leq ⩽ leq ≥ geq ⩾ geq ≠ neq ≈ approx ∼ sim ≃ simeq ≅ cong ≡ equiv ∝ propto ≪ ll ≫ gg ± pm ∓ mp × times
    ÷ div ⋅ cdot ∗ ast ∘ circ ⊗ otimes ⊕ oplus ⊙ odot ∈ in ∉ notin ⊂ subset ⊆ subseteq ⊃ supset ⊇ supseteq
    ∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists ∧ wedge ∨ vee ∞ infty ∂ partial ∇ nabla ∑ sum ∏ prod ∫ int
    √ surd → rightarrow ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇔ Leftrightarrow ↦ mapsto ↑ uparrow
    ↓ downarrow ⊤ top ⊥ perp ∥ parallel ∣ mid ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ℓ ell
    ℏ hbar ⋆ star ⋯ cdots"""
_SYMBOLS = dict(re.findall(r"(\S) (\w+)", _SYMBOL_NAMES))
_OPERATORS = """le ge ne to gets dots ldots prime setminus neg log ln exp sin cos tan tanh min max arg sup inf
    lim det dim Pr quad lbrace rbrace vert Vert"""
_WITH_ARGUMENT = (
    "frac sqrt hat widehat bar overline tilde widetilde vec dot mathrm mathbf mathit mathcal mathsf"
)
# These come from packages. Where the paper loads none, a near relative stands in.
STAND_INS = {"mathbb": "mathbf", "boldsymbol": "mathbf", "text": "textrm", "operatorname": "mathrm"}
_ARGUMENTS = {**dict.fromkeys([*_WITH_ARGUMENT.split(), *STAND_INS, "_", "^"], 1), "frac": 2}
_PLAIN = {*_SYMBOLS.values(), *_OPERATORS.split(), *"{},;! %|_&#"}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_DEEPEST = 20


def latex(text: str) -> str:
    pieces = MATHEMATICS.split(unicodedata.normalize("NFC", one_line(text)))
    return "".join(_formula(piece) if n % 2 else _text(piece) for n, piece in enumerate(pieces))


def _text(text: str) -> str:
    text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(map(_character, text)))  # no accidental ligatures


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character in _SYMBOLS:
        return f"\\ensuremath{{\\{_SYMBOLS[character]}}}"
    if unicodedata.category(character) == "Cf":
        return ""
    kind = unicodedata.decomposition(character).partition(" ")[0]
    same = unicodedata.normalize("NFKC", character)
    if kind in ("<super>", "<sub>") and character != "™":
        return f"\\text{kind.strip('<>')}script{{{_text(same)}}}"
    return _text(same) if kind in ("<font>", "<compat>") and ord(character) > 0x2026 else character


def _formula(formula: str) -> str:
    """Stays mathematics if it is well formed and uses only the usual commands; else it is printed as text."""
    body = re.sub(r"\\(?:left|right)(?![A-Za-z])\.?", "", formula.strip("$"))
    body = "".join(f"\\{_SYMBOLS[c]} " if c in _SYMBOLS else "-" if c == "−" else c for c in body).strip()
    tokens = _TOKEN.findall(body)[::-1]
    in_text = re.search(r"\\text\s*(?!\{[\w .,=()-]*\})|\\text\s*\{[^}]*_", body)
    if tokens and not in_text and _group(tokens, 0) and not tokens:
        return f"${body}$"
    return _text(formula)


def _group(tokens: list[str], depth: int) -> bool:
    """Takes tokens from the end of the list, up to a closing brace."""
    scripts = ""
    while tokens and tokens[-1] != "}":
        token = tokens[-1]
        if (token in ("_", "^") and token in scripts) or (token == "'" and "^" in scripts):
            return False
        scripts = scripts + token if token in ("_", "^", "'") else ""
        if not _atom(tokens, depth) or scripts.endswith("'_^"):
            return False
    return True


def _atom(tokens: list[str], depth: int) -> bool:
    if not tokens or depth > _DEEPEST:
        return False
    token = tokens.pop()
    if token == "{":
        return _group(tokens, depth + 1) and bool(tokens) and tokens.pop() == "}"
    name = token if token == "\\_" else token.removeprefix("\\")
    if token[0] in "\\_^" and token != "\\^" and name in _ARGUMENTS:
        return all(_argument(tokens, depth + 1, name) for _ in range(_ARGUMENTS[name]))
    return token[1:] in _PLAIN if token[0] == "\\" else token.isascii() and token not in "}#$%&"


def _argument(tokens: list[str], depth: int, of: str) -> bool:
    simple = tokens and (
        tokens[-1][0] in "{*+-" or tokens[-1].isalnum() or tokens[-1][1:] in _SYMBOLS.values()
    )
    font = of in ("_", "^") and tokens and tokens[-1].startswith(("\\math", "\\text"))
    return bool(simple or font) and _atom(tokens, depth)
