"""Reading a server's list of models, in the shapes of OpenAI, Ollama and Gemini."""

import httpx

LONGEST_NAME = 200


def names_in(response: httpx.Response) -> list[str] | None:
    """The listed models, less those that say they cannot caption. None if it is no such list."""
    try:
        body = response.json() if response.status_code == 200 else None
    except (ValueError, RecursionError):
        return None
    if isinstance(body, dict):
        key = next((key for key in ("data", "models") if key in body), None)
        body = (body[key] or []) if key else None  # An Ollama with no models has null.
    if not isinstance(body, list):
        return None
    names = (e.get("id") or e.get("name") for e in body if isinstance(e, dict) and _may_caption(e))
    return [
        name
        for name in names
        if isinstance(name, str) and name.isprintable() and 0 < len(name.strip()) <= LONGEST_NAME
    ]


def _may_caption(entry: dict[str, object]) -> bool:
    """Gemini says what each model does, and OpenRouter what it takes in."""
    methods, design = entry.get("supportedGenerationMethods"), entry.get("architecture")
    if isinstance(methods, list) and "generateContent" not in methods:
        return False
    inputs = design.get("input_modalities") if isinstance(design, dict) else None
    return not isinstance(inputs, list) or "image" in inputs or "video" in inputs
