import pytest

from formspec_anim.lua.sandbox import process


@pytest.fixture(params=process.INTERPRETERS)
def interpreter(request, monkeypatch):
    pytest.importorskip(f"lupa.{request.param}")
    monkeypatch.setattr(process, "INTERPRETERS", [request.param])


@pytest.fixture
def script(tmp_path):
    pytest.importorskip("lupa", reason="the extra `lua` is not installed")

    def write(source, encoding="utf-8"):
        (tmp_path / "form.lua").write_bytes(source.encode(encoding))
        return tmp_path / "form.lua"

    return write
