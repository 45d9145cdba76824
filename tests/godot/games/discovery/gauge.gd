extends Node
## A machine that only a shape of the game's own can find.

var needle := "low"
