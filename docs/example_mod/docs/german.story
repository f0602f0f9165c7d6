open cauldron:cauldron
wait 5s
pointer hide
hover stir
