extends Node


## Returns what the state calls itself.
func enter() -> String:
	return ""
