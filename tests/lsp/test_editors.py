"""A real Neovim with the manual's own lines, and what the VS Code extension declares."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from in_process import write

ROOT = Path(__file__).parents[2]
FORM = 'core.show_formspec("😀", "b", "formspec_version[6]size[8,5]label[1,1;Rest sail]")\r\n'
USER = """
local function marks() return vim.diagnostic.get(0) end
local function wait(what, holds) assert(vim.wait(60000, holds), "waited in vain for " .. what) end
local seen = {}

vim.cmd.edit("init.lua")
wait("the server", function() return vim.lsp.get_clients({bufnr = 0})[1] end)
vim.cmd("normal! fRea;")
wait("the fault", function() return #marks() > 0 end)
seen.code, seen.column = marks()[1].code, marks()[1].col

vim.lsp.buf.code_action({apply = true, filter = function(action) return action.isPreferred end})
wait("the fix", function() return #marks() == 0 end)
vim.cmd.write()

local hover
vim.lsp.buf.hover()
wait("the hover", function() hover = vim.api.nvim_list_wins()[2]; return hover end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(hover), 0, -1, true))

vim.cmd.edit("a.formspec")
wait("the form's fault", function() return #marks() > 0 end)
seen.in_form = marks()[1].code
vim.fn.writefile({vim.json.encode(seen)}, "seen.json")
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs nvim 0.11 or later on PATH")
def test_a_fault_is_typed_marked_and_fixed_in_neovim(lua, tmp_path):
    pytest.importorskip("pygls")
    page = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    setup = write(tmp_path / "setup.lua", re.findall(r"(?s)```lua\n(.*?)```", page)[0])
    write(lua, FORM)
    write(lua.with_name("a.formspec"), "size[8,5]lable[1,1;Hi]")
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE")}
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    user = write(tmp_path / "user.lua", USER)
    command = [shutil.which("nvim"), "--headless", "-n", "-u", setup, "-l", user]
    env = {**os.environ, **homes, "PATH": path}
    subprocess.run(command, cwd=lua.parent, env=env, check=True, timeout=300)
    seen = json.loads(lua.with_name("seen.json").read_text(encoding="utf-8"))
    assert seen["code"] == "unescaped-semicolon"
    assert seen["column"] == FORM.encode().index(b" sail")
    assert lua.read_bytes() == FORM.replace("Rest", "Rest\\\\;").encode()
    assert "label[pos;text]" in seen["hover"]
    assert "base64" not in seen["hover"]
    assert seen["in_form"] == "unknown-element"


def test_a_workspace_cannot_set_what_the_extension_runs():
    manifest = json.loads((ROOT / "editors/vscode/package.json").read_text())
    settings = manifest["contributes"]["configuration"]["properties"]
    assert {each["scope"] for each in settings.values()} == {"machine"}
