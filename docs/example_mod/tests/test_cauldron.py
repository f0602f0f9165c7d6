def test_the_handbook_finds_a_page(formspec_player, assert_valid_formspec):
    player = formspec_player
    player.chat("/handbook")
    player.type("query", "potion")
    player.click("Search")
    assert player.form.name == "cauldron:handbook"
    assert "It heals four hearts." in player.form.texts
    assert_valid_formspec(player, strict=True)


def test_a_potion_takes_four_seconds(formspec_player):
    player = formspec_player
    player.open("cauldron:cauldron")
    player.wait(4000)
    player.click("potions[1]", shift=True)
    assert "cauldron:potion" in player.inventories["current_player"]["main"]
