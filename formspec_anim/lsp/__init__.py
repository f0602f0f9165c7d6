"""The language server. It only reads: no Lua runs, and no Luanti server starts."""
