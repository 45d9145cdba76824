extends Node
## A child of the manager that is no state.

@export var sight := 120.0
