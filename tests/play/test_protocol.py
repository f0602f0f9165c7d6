import struct

import pytest

from formspec_anim.lua.client import ClientSettings, player_for
from formspec_anim.playing.server import protocol
from formspec_anim.syntax.releases import read_release


@pytest.mark.parametrize(("client", "number"), [("5.0", 37), ("5.9", 44), ("5.10", 46)])
def test_a_played_mod_and_a_lua_file_are_told_of_the_same_protocol(client, number):
    greeting = protocol.introduce("player", read_release(client))
    assert struct.unpack_from(">H", greeting, 7) == (number,)
    assert player_for(ClientSettings(release=client))["information"]["protocol_version"] == number
