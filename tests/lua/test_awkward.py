import pytest

from formspec_anim.lua.sandbox.escape_probe import missing_escapes

AWKWARD = "; ] , \\"


def messages(path, *arguments):
    return [finding.message for _, finding in missing_escapes(path, "get", arguments)]


def test_each_unescaped_input_is_named_where_it_arrives(script):
    path = script("""function get(book, player, meta)
        return "label[0,0;é" .. book.pages[1] .. "]label[0,1;" .. core.formspec_escape(book.title)
            .. "]button[0,2;1,1;b;" .. player:get_player_name()
            .. "]field[f;;" .. meta:get_string("note") .. "]" end""")
    found = missing_escapes(path, "get", [{"pages": ["a"], "title": "b"}])
    assert sorted(finding.message.partition(" unescaped")[0] for _, finding in found) == [
        "the argument `book.pages[]` reaches label[]",
        "the node metadata `note` reaches field[]",
        "the player's name reaches button[]",
    ]
    for shot, finding in found:
        assert (finding.code, finding.severity) == ("missing-escape", "error")
        assert shot.formspec[slice(*finding.span)] == AWKWARD


@pytest.mark.parametrize(
    "form",
    [
        "'label[0,0;' .. F(text) .. ']'",
        "'label[0,0;' .. F(core.colorize('red', core.translate('m', 'Hi @1', text))) .. ']'",
        "'hypertext[0,0;1,1;h;' .. F(core.hypertext_escape(text)) .. ']'",
        "'label[0,0;' .. text:gsub('[];\\\\]', '') .. ']'",
        "'label[0,0;' .. ({a = 'one'})[text] .. ']'",
        "'list[detached:' .. name .. '_bag;main;0,0;1,1]'",
    ],
)
def test_sound_code_is_left_alone(script, form):
    path = script(f"local F = core.formspec_escape\nfunction get(text, name) return {form} end")
    assert messages(path, "a") == []


def test_a_comma_matters_only_between_entries(script):
    path = script(r"""function get(text)
        text = text:gsub("[];\\]", "\\%0")
        return "label[0,0;" .. text .. "]textlist[0,0;1,1;t;" .. text .. "]" end""")
    assert messages(path, "a") == [
        "the argument `text` reaches textlist[] unescaped: `,` starts another entry"
    ]


def test_an_input_used_as_a_key_does_not_hide_the_others(script):
    path = script("""function get(page, text)
        return ({main = "label[0,0;"})[page] .. text .. "]" end""")
    (message,) = messages(path, "main", "a")
    assert message.startswith("the argument `text`")


def test_an_animation_s_mistake_is_reported_once(script):
    path = script("function get(text, t) return 'label[0,0;' .. t .. text .. ']' end")
    assert len(messages(path, "a")) == 1
