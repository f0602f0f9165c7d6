open cauldron:cauldron
wait 2s
click stir
wait 5s
click potions[1] shift=true
