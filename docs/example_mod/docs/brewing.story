open cauldron:cauldron
caption "The cauldron turns moonleaf into potions"
highlight herbs
wait 1.8s
caption "Stir, and it brews faster"
highlight stir
click stir
wait 1.5s
caption "Take your healing potion"
highlight potions
hover potions[1]
zoom potions
wait 1.5s
zoom none
highlight none
click shift=true
