import pytest
from drawing import BLUE, GREEN, REAL, RED, solid


@pytest.fixture
def story(tmp_path, monkeypatch):
    """Writes a form and a story that shows it, beside dot_1.png to dot_3.png."""
    monkeypatch.chdir(tmp_path)
    for number, color in enumerate((RED, GREEN, BLUE), 1):
        solid(tmp_path, f"dot_{number}.png", color)

    def write(steps, body="", first="show a.formspec"):
        (tmp_path / "a.formspec").write_text(REAL + body, "utf-8")
        (tmp_path / "a.story").write_text(f"{first}\n{steps}\n", "utf-8")
        return tmp_path / "a.story"

    return write
