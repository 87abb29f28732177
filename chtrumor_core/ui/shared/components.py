"""Puts a component's script together. Streamlit serves each as one module, which can import no other."""

from pathlib import Path

_UI = Path(__file__).parents[1]


def script(*paths: str) -> str:
    """`paths` start at the `ui` package."""
    return "\n".join((_UI / path).read_text(encoding="utf-8") for path in ("shared/components.js", *paths))
