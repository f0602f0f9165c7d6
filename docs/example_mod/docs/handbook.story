chat "/handbook"
type query "potion"
click Search
expect "It heals four hearts."
